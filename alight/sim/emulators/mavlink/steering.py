"""What an autopilot flies: a companion's setpoint, or one of its own modes."""

import math
from dataclasses import dataclass

from pymavlink.dialects.v20 import common as mavlink

from alight.frames import Vec3, clip, direction, horizontal, shorten, spatial, wrap_angle, yaw_of
from alight.messages import Command, Telemetry
from alight.vehicles.mavlink.transport import Message

POSITION_GAIN = 0.95
YAW_GAIN = 2.8
CRUISE = 5.0
CLIMB = 1.5
LANDING_DESCENT = 0.7
FORCE_BIT = 512
YAW_BIT, YAW_RATE_BIT = 1024, 2048
POSITION_BITS, VELOCITY_BITS, ACCELERATION_BITS = 0, 3, 6


@dataclass(frozen=True, slots=True)
class Target:
    """SET_POSITION_TARGET_LOCAL_NED, north-east-down as it came. NaN marks what is not given."""

    position: Vec3
    velocity: Vec3
    acceleration: Vec3
    yaw: float
    yaw_rate: float
    follows_heading: bool

    @staticmethod
    def read(message: Message) -> "Target | None":
        def given(first_bit: int, *values: float) -> Vec3:
            x, y, z = (math.nan if mask >> first_bit + axis & 1 else values[axis] for axis in range(3))
            return (x, y, z)

        mask, frame = message.type_mask, message.coordinate_frame
        if frame not in (mavlink.MAV_FRAME_LOCAL_NED, mavlink.MAV_FRAME_BODY_NED):
            return None
        in_body = frame == mavlink.MAV_FRAME_BODY_NED
        acceleration = given(ACCELERATION_BITS, message.afx, message.afy, message.afz)
        if mask & FORCE_BIT and any(map(math.isfinite, acceleration)):
            return None
        return Target(
            (math.nan,) * 3 if in_body else given(POSITION_BITS, message.x, message.y, message.z),
            given(VELOCITY_BITS, message.vx, message.vy, message.vz),
            acceleration,
            math.nan if mask & YAW_BIT else message.yaw,
            math.nan if mask & YAW_RATE_BIT else message.yaw_rate,
            in_body,
        )

    def command(self, now: Telemetry) -> Command:
        heading = yaw_of(now.world_from_body)
        turn = direction(heading - math.pi / 2) if self.follows_heading else 1
        velocity, acceleration = _level(self.velocity, turn), _level(self.acceleration, turn)
        if (place := _level(self.position, 1)) is not None:
            velocity = (velocity or 0j) + POSITION_GAIN * (place - horizontal(now.position))
        climb_rate = or_zero(-self.velocity[2]) + or_zero(-self.position[2] - now.position[2])
        yaw_error = wrap_angle(or_zero(math.pi / 2 - self.yaw - heading))
        return Command(
            None if velocity is None else (velocity.real, velocity.imag),
            None if acceleration is None else (acceleration.real, acceleration.imag),
            climb_rate,
            or_zero(-self.yaw_rate) + YAW_GAIN * yaw_error,
        )


def stopping_point(now: Telemetry) -> Vec3:
    return spatial(horizontal(now.position) + horizontal(now.velocity) / POSITION_GAIN, now.position[2])


def toward(place: Vec3, now: Telemetry, climb_rate: float | None = None) -> Command:
    velocity = shorten(POSITION_GAIN * (horizontal(place) - horizontal(now.position)), CRUISE)
    if climb_rate is None:
        climb_rate = clip(place[2] - now.position[2], -CLIMB, CLIMB)
    return Command((velocity.real, velocity.imag), climb_rate=climb_rate)


def _level(north_east_down: Vec3, turn: complex) -> complex | None:
    north, east, _ = north_east_down
    return complex(east, north) * turn if math.isfinite(north + east) else None


def or_zero(value: float) -> float:
    return value if math.isfinite(value) else 0.0
