"""The nominal vehicle: what the commands sent so far should be doing to it."""

import math
from bisect import bisect_right

from alight.messages import Capabilities, Command

KEPT_COMMANDS = 100
DEAD_SHARE = 0.3
"""An attitude loop is of second order and starts slowly, so this share of its lag is taken as delay."""


def asked_acceleration(command: Command, velocity: complex, capabilities: Capabilities) -> complex:
    """The horizontal acceleration that the vehicle's own loop will make of a command."""
    asked = complex(*command.acceleration) if command.acceleration else 0j
    if command.velocity:
        asked += capabilities.velocity_gain * (complex(*command.velocity) - velocity)
    return asked


class NominalResponse:
    """Each command takes effect after a delay, and then through a first-order lag."""

    def __init__(self, capabilities: Capabilities) -> None:
        self._capabilities = capabilities
        self.delay = capabilities.command_delay + DEAD_SHARE * capabilities.tilt_lag
        self._lag = (1 - DEAD_SHARE) * capabilities.tilt_lag
        self.thrust = 0j
        """The horizontal acceleration of thrust at the moment when the next command takes effect."""
        self._times = [-math.inf]
        self._impulses = [0j]
        self._thrusts = [0j]
        self._climb_rates = [0.0]

    def record(self, time: float, command: Command, velocity: complex, dt: float) -> None:
        start = time + self.delay
        impulse = self.impulse_at(start)
        asked = asked_acceleration(command, velocity, self._capabilities)
        change = (asked - self.thrust) * -math.expm1(-dt / self._lag)
        self._times.append(start)
        self._impulses.append(impulse)
        self._thrusts.append(self.thrust + change / 2)
        self._climb_rates.append(command.climb_rate)
        self.thrust += change
        if len(self._times) > 2 * KEPT_COMMANDS:
            for history in (self._times, self._impulses, self._thrusts, self._climb_rates):
                del history[1:KEPT_COMMANDS]

    def impulse_at(self, time: float) -> complex:
        """The velocity that thrust alone has added by `time`."""
        index = bisect_right(self._times, time) - 1
        return self._impulses[index] + self._thrusts[index] * (time - self._times[index]) if index else 0j

    def climb_rate_at(self, time: float) -> float:
        return self._climb_rates[bisect_right(self._times, time) - 1]
