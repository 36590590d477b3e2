"""Turns the vehicle so that a level beam looks where it is going."""

import cmath
import math

from alight.frames import clip, direction
from alight.mission.avoidance.governor import bearing_of
from alight.perception.ranging.beam import Beam
from alight.perception.ranging.surroundings import Surroundings

TURN_GAIN = 3.5
FASTEST_TURN = 1.4
SWEEP_PERIOD = 1.8
WIDEST_SWEEP = 0.3
SWEEP_AHEAD, SWEEP_AHEAD_TIME = 1.5, 1.5
"""The sweep spans the vehicle's berth at this distance plus so many seconds of flight."""
IN_VIEW, OUT_OF_VIEW = math.radians(25), math.radians(50)


class Gaze:
    def __init__(self, surroundings: Surroundings, berth: float) -> None:
        self._surroundings = surroundings
        self._berth = berth
        self._level = {beam: bearing_of(beam) for beam in surroundings.beams if beam.way == "level"}

    @property
    def fitted(self) -> bool:
        return bool(self._level)

    def nearest(self, bearing: complex, heading: float) -> Beam | None:
        """The working level beam that points most nearly along `bearing`."""
        wanted = bearing / direction(heading)
        working = (beam for beam in self._level if self._surroundings.silence(beam) <= 0)
        return min(working, key=lambda beam: abs(cmath.phase(wanted / self._level[beam])), default=None)

    def error(self, bearing: complex, heading: float) -> float:
        """The turn that would bring a beam onto `bearing`. Infinite if none works."""
        beam = self.nearest(bearing, heading)
        return cmath.phase(bearing / direction(heading) / self._level[beam]) if beam else math.inf

    def share_in_view(self, bearing: complex, heading: float) -> float:
        return clip((OUT_OF_VIEW - abs(self.error(bearing, heading))) / (OUT_OF_VIEW - IN_VIEW), 0.0, 1.0)

    def hold(self, bearing: complex, heading: float) -> float:
        """The yaw rate."""
        error = self.error(bearing, heading)
        return clip(TURN_GAIN * error, -FASTEST_TURN, FASTEST_TURN) if math.isfinite(error) else 0.0

    def sweep(self, course: complex, heading: float, time: float) -> float:
        """The beam is far narrower than the vehicle, so it is swung from side to side of the course."""
        swing = min(WIDEST_SWEEP, self._berth / (SWEEP_AHEAD + SWEEP_AHEAD_TIME * abs(course)))
        rate = math.tau / SWEEP_PERIOD
        lead = math.sin(rate * time) + rate / TURN_GAIN * math.cos(rate * time)
        return self.hold(course * direction(swing * lead), heading)
