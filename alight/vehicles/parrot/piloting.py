"""How a Parrot is flown and what it says back, in terms that hold for both protocols."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from alight.frames import (
    GRAVITY,
    Quaternion,
    Vec3,
    clip,
    direction,
    from_euler,
    shorten,
    to_euler,
    wrap_angle,
)
from alight.messages import Capabilities, Command


class Phase(Enum):
    GROUNDED = auto()
    TAKING_OFF = auto()
    FLYING = auto()
    LANDING = auto()
    FAILSAFE = auto()
    """Returning home, or coming down on a failed sensor."""
    CUT_OUT = auto()


class Manoeuvre(Enum):
    TAKE_OFF = auto()
    LAND = auto()
    CANCEL_LANDING = auto()
    CUT_MOTORS = auto()


@dataclass(frozen=True, slots=True)
class Report:
    """One sample of the vehicle's state, already in alight's frames and units."""

    time: float
    phase: Phase
    world_from_body: Quaternion
    velocity: Vec3
    altitude: float | None
    battery: float | None = None
    specific_force: Vec3 | None = None


@dataclass(frozen=True, slots=True)
class Deflection:
    """The four sticks, each from -1 to 1 of the vehicle's configured limit."""

    forward: float = 0.0
    right: float = 0.0
    up: float = 0.0
    clockwise: float = 0.0
    tilting: bool = True
    """False: the vehicle ignores `forward` and `right`, and holds its own position."""


HOVER = Deflection(tilting=False)


def deflection_for(command: Command, heading: float, limits: Capabilities) -> Deflection:
    up = clip(command.climb_rate / limits.max_climb, -1.0, 1.0)
    clockwise = clip(-command.yaw_rate / limits.max_yaw_rate, -1.0, 1.0)
    if command.acceleration is None:
        return Deflection(up=up, clockwise=clockwise, tilting=False)
    lean = shorten(complex(*command.acceleration) / direction(heading) / GRAVITY, math.tan(limits.max_tilt))
    pitch = math.atan(lean.real)
    roll = math.atan(-lean.imag * math.cos(pitch))
    forward, right = (clip(angle / limits.max_tilt, -1.0, 1.0) for angle in (pitch, roll))
    return Deflection(forward, right, up, clockwise)


def from_compass_angles(roll: float, nose_up: float, bearing: float) -> Quaternion:
    """Both vehicles give right side down, nose up and clockwise from north as positive."""
    return from_euler(roll, -nose_up, math.pi / 2 - bearing)


def to_compass_angles(world_from_body: Quaternion) -> Vec3:
    roll, nose_down, heading = to_euler(world_from_body)
    return (roll, -nose_down, wrap_angle(math.pi / 2 - heading))
