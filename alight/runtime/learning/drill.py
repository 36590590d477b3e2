"""Runs at a virtual obstacle, flown on the sticks so that any vehicle can do them with nothing to hit."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field

from alight.configs.braking import Way
from alight.configs.loading import load_mission
from alight.configs.mission import Mission
from alight.control.braking.brake import Approach, Brake
from alight.control.braking.ico import SHORTEST_PREDICTION
from alight.frames import UP, ZERO, Vec3, direction, dot, horizontal, norm, scale, spatial, subtract
from alight.messages import Decision, Sticks, VehicleState
from alight.mission.route import stopping_speed
from alight.mission.states import MANUAL
from alight.sim.airframe import is_simulated

RUN_UP_ACCELERATION, RUN_UP_TIME = 2.5, 0.5
LOWEST = 2.0
"""Metres above the take-off point that no run goes below."""
OVERRUN_TIME = 0.8
SLOWEST_RETURN = 2.0
AT_START, AT_REST = 0.3, 0.03
PATIENCE = 30.0


@dataclass(slots=True)
class Trial:
    times: list[float] = field(default_factory=list)
    gaps: list[float] = field(default_factory=list)
    stopped: bool = False
    """False if it never got as far as braking, or never came to rest."""

    @property
    def closest(self) -> float:
        return min(self.gaps)


def for_drill(mission: Mission) -> Mission:
    """A script that is over at once makes the vehicle return and land as soon as the sticks are let go."""
    no_pictures = {"sim.render": False} if is_simulated(mission.vehicle.kind) else {}
    return load_mission(mission, {"script": [{"duration": 0.01}], **no_pictures})


def run_length(mission: Mission, speed: float) -> float:
    """From the start of a run to its obstacle."""
    predictive = mission.braking.clearance + max(SHORTEST_PREDICTION, mission.braking.look_ahead * speed)
    return predictive + speed * (RUN_UP_TIME + speed / (2 * RUN_UP_ACCELERATION))


def overrun(speed: float) -> float:
    """Room behind the obstacle, since an untrained vehicle flies through it."""
    return speed * (OVERRUN_TIME + speed / (2 * RUN_UP_ACCELERATION))


class Drill:
    """A source of sticks. `programme` yields them, one a tick, by way of `approach`."""

    def __init__(self, mission: Mission, programme: Callable[["Drill"], Iterator[Sticks]]) -> None:
        self.mission = mission
        self.bearing: complex | None = None
        """Of level runs, which pass over the take-off point. By default the nose's."""
        self.finished = False
        self._sticks = programme(self)
        self._vehicle: VehicleState
        self._altitude = LOWEST
        self._has_begun = False

    def __call__(self, last: Decision | None) -> Sticks | None:
        if not (last and last.vehicle and last.mode == MANUAL):
            return None if self.finished else Sticks()
        self._vehicle = last.vehicle
        if not self._has_begun:
            self._has_begun, self._altitude = True, max(last.vehicle.position[2], LOWEST)
            self.bearing = self.bearing or direction(last.vehicle.heading)
        sticks = next(self._sticks, None)
        self.finished = sticks is None
        return sticks

    def approach(self, brake: Brake, speed: float) -> Generator[Sticks, None, Trial]:
        """Flies to the start, and then at the obstacle until the vehicle first stops."""
        start, axis = self._course(brake.way, speed)
        yield from self._go_to(start, speed)
        trial, length = Trial(), run_length(self.mission, speed)
        began = before = self._vehicle.time
        while (vehicle := self._vehicle).time - began < PATIENCE + length / speed:
            gap, closing = length - dot(subtract(vehicle.position, start), axis), dot(vehicle.velocity, axis)
            limit = brake.limit(Approach(gap, closing, speed, vehicle.time - before))
            trial.times.append(vehicle.time - began)
            trial.gaps.append(gap)
            if closing < AT_REST and limit < AT_REST:
                trial.stopped = True
                break
            before = vehicle.time
            yield self._sticks_for(scale(axis, min(speed, limit)))
        return trial

    def _course(self, way: Way, speed: float) -> tuple[Vec3, Vec3]:
        length, bearing = run_length(self.mission, speed), self.bearing or 1
        if way == "level":
            return spatial(-bearing * (length + overrun(speed)) / 2, self._altitude), spatial(bearing)
        if way == "up":
            return scale(UP, LOWEST), UP
        return scale(UP, LOWEST + overrun(speed) + length), subtract(ZERO, UP)

    def _go_to(self, point: Vec3, speed: float) -> Iterator[Sticks]:
        deadline = self._vehicle.time + PATIENCE + norm(subtract(point, self._vehicle.position))
        while (distance := norm(offset := subtract(point, self._vehicle.position))) > AT_START:
            if self._vehicle.time > deadline:
                return
            pace = min(max(speed, SLOWEST_RETURN), math.sqrt(2) * stopping_speed(distance))
            yield self._sticks_for(scale(offset, pace / distance))

    def _sticks_for(self, velocity: Vec3) -> Sticks:
        level = horizontal(velocity) / direction(self._vehicle.heading)
        return Sticks(level.real, level.imag, velocity[2])
