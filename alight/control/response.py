"""The nominal vehicle: what the commands sent so far should be doing to it."""

import math
from bisect import bisect_right

from alight.control.tuning import response_lag
from alight.frames import GRAVITY, shorten
from alight.messages import Capabilities, Command

KEPT_COMMANDS = 100
DEAD_SHARE = 0.4
"""An attitude loop is of second order and starts slowly, so this share of its lag is taken as delay."""
SHORTFALL_TIME_IN_LAGS = 6.0
LARGEST_SHORTFALL = 0.5
"""As a share of the greatest horizontal thrust. Any more comes from a limit on tilt, as at take-off."""


def asked_acceleration(command: Command, velocity: complex, capabilities: Capabilities) -> complex:
    """The horizontal acceleration that a command asks of the vehicle's own loop."""
    asked = complex(*command.acceleration) if command.acceleration else 0j
    if command.velocity:
        asked += capabilities.velocity_gain * (complex(*command.velocity) - velocity)
    return asked


class NominalResponse:
    """Each command takes effect after a delay, and then through a first-order lag."""

    def __init__(self, capabilities: Capabilities) -> None:
        self.delay = capabilities.command_delay + DEAD_SHARE * capabilities.tilt_lag
        self.thrust = 0j
        """The horizontal acceleration of thrust at the moment when the next command takes effect."""
        self.shortfall = 0j
        """How much less than it is asked for the vehicle gives: its trim, and its own loop's integral."""
        self._lag = (1 - DEAD_SHARE) * capabilities.tilt_lag
        self._shortfall_time = SHORTFALL_TIME_IN_LAGS * response_lag(capabilities)
        self._largest_shortfall = LARGEST_SHORTFALL * GRAVITY * math.tan(capabilities.max_tilt)
        self._times = [-math.inf]
        self._impulses = [0j]
        self._thrusts = [0j]
        self._climb_rates = [0.0]

    def record(self, time: float, asked: complex, climb_rate: float, dt: float) -> None:
        start = time + self.delay
        impulse = self.impulse_at(start)
        change = (asked - self.shortfall - self.thrust) * -math.expm1(-dt / self._lag)
        self._times.append(start)
        self._impulses.append(impulse)
        self._thrusts.append(self.thrust + change / 2)
        self._climb_rates.append(climb_rate)
        self.thrust += change
        if len(self._times) > 2 * KEPT_COMMANDS:
            for history in (self._times, self._impulses, self._thrusts, self._climb_rates):
                del history[1:KEPT_COMMANDS]

    def compare(self, tilt: complex, start: float, end: float) -> None:
        """Learns the shortfall from the horizontal acceleration that the measured tilt gave."""
        dt = end - start
        expected = (self.impulse_at(end) - self.impulse_at(start)) / dt
        change = (expected - tilt) * -math.expm1(-dt / self._shortfall_time)
        self.shortfall = shorten(self.shortfall + change, self._largest_shortfall)

    def impulse_at(self, time: float) -> complex:
        """The velocity that thrust alone has added by `time`."""
        index = bisect_right(self._times, time) - 1
        return self._impulses[index] + self._thrusts[index] * (time - self._times[index]) if index else 0j

    def thrust_at(self, time: float) -> complex:
        return self._thrusts[bisect_right(self._times, time) - 1]

    def climb_rate_at(self, time: float) -> float:
        return self._climb_rates[bisect_right(self._times, time) - 1]
