"""The last check on a command before it leaves."""

import math

from alight.frames import GRAVITY, Vec2, clip, shorten
from alight.messages import Capabilities, Command


def gated(command: Command, capabilities: Capabilities, max_speed: float) -> Command:
    """Clips to the limits, and raises on anything that is not finite."""
    numbers = (*(command.velocity or ()), *(command.acceleration or ()), command.climb_rate, command.yaw_rate)
    if not math.isfinite(sum(numbers)):
        raise ArithmeticError("a command was not finite")
    return Command(
        _no_longer_than(command.velocity, min(max_speed, capabilities.max_speed)),
        _no_longer_than(command.acceleration, GRAVITY * math.tan(capabilities.max_tilt)),
        clip(command.climb_rate, -capabilities.max_descent, capabilities.max_climb),
        clip(command.yaw_rate, -capabilities.max_yaw_rate, capabilities.max_yaw_rate),
        command.request,
    )


def _no_longer_than(vector: Vec2 | None, limit: float) -> Vec2 | None:
    if vector is None:
        return None
    shortened = shorten(complex(*vector), limit)
    return (shortened.real, shortened.imag)
