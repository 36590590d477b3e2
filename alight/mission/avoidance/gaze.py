"""Turns the vehicle so that a level beam looks where it is going."""

import cmath
import math

from alight.frames import clip, direction, wrap_angle
from alight.mission.avoidance.governor import bearing_of
from alight.perception.ranging.beam import Beam
from alight.perception.ranging.surroundings import Surroundings

TURN_GAIN = 3.0
FASTEST_TURN, TURN_ACCELERATION = 1.4, 5.0
YAW_LAG = 1.5
"""Seconds for which a turn that was asked for is counted on, though the heading does not show it yet."""
SWEEP_PERIOD = 2.0
WIDEST_SWEEP = 0.25
SWEEP_AHEAD, SWEEP_AHEAD_TIME = 1.5, 1.5
"""The sweep spans the vehicle's berth at this distance plus so many seconds of flight."""
SETTLING_TIME = 1.2
"""The bend is how far the course has turned in about this many seconds."""
LEAD, SHARPEST_BEND = 0.8, 1.5
SPEED_IN_A_BEND, BEND_AT_ONE_MPS = 1.8, 0.55
IN_VIEW, OUT_OF_VIEW = math.radians(30), math.radians(55)


class Gaze:
    def __init__(self, surroundings: Surroundings, berth: float) -> None:
        self._surroundings = surroundings
        self._berth = berth
        self._level = {beam: bearing_of(beam) for beam in surroundings.beams if beam.way == "level"}
        self._heading: float | None = None
        self._still_to_turn = self._yaw_rate = self._dt = 0.0
        self._settled = 0.0

    @property
    def fitted(self) -> bool:
        return bool(self._level)

    def update(self, heading: float, yaw_rate: float, dt: float) -> None:
        """`yaw_rate` is the last one asked for. Yaw is too sluggish to be steered on the heading alone."""
        turned = 0.0 if self._heading is None else wrap_angle(heading - self._heading)
        self._still_to_turn = (self._still_to_turn + yaw_rate * dt - turned) * (1 - dt / YAW_LAG)
        self._heading, self._yaw_rate, self._dt = heading, yaw_rate, dt

    def nearest(self, bearing: complex) -> Beam | None:
        """The working level beam that points most nearly along `bearing`."""
        working = (beam for beam in self._level if self._surroundings.silence(beam) <= 0)
        return min(working, key=lambda beam: abs(self._turn(beam, bearing)), default=None)

    def error(self, bearing: complex) -> float:
        """The turn that would bring a beam onto `bearing`. Infinite if none works."""
        beam = self.nearest(bearing)
        return self._turn(beam, bearing) if beam else math.inf

    def share_in_view(self, bearing: complex) -> float:
        return clip((OUT_OF_VIEW - abs(self.error(bearing))) / (OUT_OF_VIEW - IN_VIEW), 0.0, 1.0)

    def speed_in_bend(self, course: complex) -> float:
        """A bend brings space into the way that the beam has not yet had time to sweep."""
        bend = abs(self._bend(course))
        return max(SPEED_IN_A_BEND, BEND_AT_ONE_MPS / bend) if bend else math.inf

    def hold(self, bearing: complex) -> float:
        """The yaw rate."""
        self._settled = cmath.phase(bearing)
        return self._steer(bearing)

    def sweep(self, course: complex, time: float) -> float:
        """The beam is far narrower than the vehicle, so it is swung from side to side of the course."""
        swing = min(WIDEST_SWEEP, self._berth / (SWEEP_AHEAD + SWEEP_AHEAD_TIME * abs(course)))
        rate = math.tau / SWEEP_PERIOD
        smoothed_away = math.hypot(1, rate / TURN_GAIN)
        bend = self._bend(course)
        self._settled += bend * self._dt / SETTLING_TIME
        lead = LEAD * bend * max(0.0, 1 - abs(bend) / SHARPEST_BEND)
        return self._steer(course * direction(lead + swing * smoothed_away * math.sin(rate * time)))

    def _steer(self, bearing: complex) -> float:
        error = self.error(bearing)
        rate = TURN_GAIN * (error - self._still_to_turn) if math.isfinite(error) else 0.0
        change = TURN_ACCELERATION * self._dt
        return clip(clip(rate, self._yaw_rate - change, self._yaw_rate + change), -FASTEST_TURN, FASTEST_TURN)

    def _bend(self, course: complex) -> float:
        return wrap_angle(cmath.phase(course) - self._settled)

    def _turn(self, beam: Beam, bearing: complex) -> float:
        return cmath.phase(bearing / direction(self._heading or 0.0) / self._level[beam])
