"""A PID controller for one axis, or for a horizontal vector."""

from typing import Generic, TypeVar

from alight.configs.gains import PidGains

Signal = TypeVar("Signal", float, complex)


class Pid(Generic[Signal]):
    def __init__(self, gains: PidGains, zero: Signal, integral_limit: float = float("inf")) -> None:
        self.gains = gains
        self.integral_limit = integral_limit
        self.integral: Signal = zero
        """The integral term itself, with its gain applied."""

    def update(self, error: Signal, error_rate: Signal, dt: float) -> Signal:
        """A `dt` of zero freezes the integral."""
        self.integral += self.gains.i * error * dt
        if abs(self.integral) > self.integral_limit:
            self.integral *= self.integral_limit / abs(self.integral)
        return self.gains.p * error + self.integral + self.gains.d * error_rate
