"""The autopilot's estimate of its motion, from ODOMETRY or else from LOCAL_POSITION_NED and ATTITUDE."""

import math
from dataclasses import dataclass

from pymavlink.dialects.v20 import common as mavlink

from alight.frames import (
    Quaternion,
    Vec3,
    add,
    conjugate,
    from_euler,
    from_rotation_vector,
    lerp,
    multiply,
    norm,
    normalised,
    rotate,
    scale,
    to_rotation_vector,
)
from alight.vehicles.mavlink.ned import swap_attitude, swap_body, swap_world
from alight.vehicles.mavlink.transport import Message

OLDEST_ATTITUDE = 0.15
POSITION_JUMP = 0.15
HEADING_JUMP = math.radians(5)
# How far a sample may stray from the one before without any jump, as the time between them grows.
UNFORESEEN_SPEED = 1.0
UNFORESEEN_TURN_RATE = 1.0


@dataclass(frozen=True, slots=True)
class Estimate:
    """In our frames, but on the autopilot's clock."""

    stamp: float
    position: Vec3
    velocity: Vec3
    world_from_body: Quaternion
    body_rates: Vec3
    reset_counter: int | None = None


def from_odometry(message: Message) -> Estimate | None:
    position, velocity = (message.x, message.y, message.z), (message.vx, message.vy, message.vz)
    if (
        message.frame_id != mavlink.MAV_FRAME_LOCAL_NED
        or message.child_frame_id not in (mavlink.MAV_FRAME_LOCAL_NED, mavlink.MAV_FRAME_BODY_FRD)
        or not math.isfinite(sum(position) + sum(velocity))
        or not math.isclose(math.hypot(*message.q), 1, abs_tol=0.1)
    ):
        return None
    attitude = normalised(tuple(message.q))
    if message.child_frame_id == mavlink.MAV_FRAME_BODY_FRD:
        velocity = rotate(attitude, velocity)
    return Estimate(
        message.time_usec / 1e6,
        swap_world(position),
        swap_world(velocity),
        swap_attitude(attitude),
        _body_rates(message),
        message.reset_counter,
    )


def from_position_and_attitude(local: Message, attitude: Message) -> Estimate | None:
    """The two are sampled apart, so the attitude is turned on to the position's time."""
    position, velocity = (local.x, local.y, local.z), (local.vx, local.vy, local.vz)
    angles = (attitude.roll, attitude.pitch, attitude.yaw)
    age = (local.time_boot_ms - attitude.time_boot_ms) / 1e3
    if abs(age) > OLDEST_ATTITUDE or not math.isfinite(sum(position) + sum(velocity) + sum(angles)):
        return None
    rates = _body_rates(attitude)
    world_from_body = multiply(swap_attitude(from_euler(*angles)), from_rotation_vector(scale(rates, age)))
    return Estimate(
        local.time_boot_ms / 1e3, swap_world(position), swap_world(velocity), world_from_body, rates
    )


def was_reset(before: Estimate, after: Estimate) -> bool:
    """Only ODOMETRY counts resets. Without it, one shows as a step that the speeds do not explain."""
    if before.reset_counter is not None and after.reset_counter is not None:
        return before.reset_counter != after.reset_counter
    span = after.stamp - before.stamp
    expected = add(before.position, scale(lerp(before.velocity, after.velocity, 0.5), span))
    turn = from_rotation_vector(scale(lerp(before.body_rates, after.body_rates, 0.5), span))
    unexplained_turn = multiply(after.world_from_body, conjugate(multiply(before.world_from_body, turn)))
    return (
        math.dist(expected, after.position) > POSITION_JUMP + UNFORESEEN_SPEED * span
        or abs(to_rotation_vector(unexplained_turn)[2]) > HEADING_JUMP + UNFORESEEN_TURN_RATE * span
    )


def _body_rates(message: Message) -> Vec3:
    rates = swap_body((message.rollspeed, message.pitchspeed, message.yawspeed))
    return rates if math.isfinite(norm(rates)) else (0.0, 0.0, 0.0)
