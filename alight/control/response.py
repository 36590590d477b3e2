"""The nominal vehicle: what the commands sent so far should be doing to it."""

import math
from bisect import bisect_right

from alight.control.tilt_fit import KEPT_COMMANDS, TiltFit
from alight.control.tuning import response_lag
from alight.frames import GRAVITY, horizontal, shorten
from alight.messages import Capabilities, Command, Telemetry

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
        self.fit = TiltFit(capabilities)
        self._climb_delay = self.fit.delay
        self.thrust = 0j
        """The horizontal acceleration of thrust at the moment when the next command takes effect."""
        self.shortfall = 0j
        """How much less than it is asked for the vehicle gives: its trim, and its own loop's integral."""
        self._shortfall_time = SHORTFALL_TIME_IN_LAGS * response_lag(capabilities)
        self._largest_shortfall = LARGEST_SHORTFALL * GRAVITY * math.tan(capabilities.max_tilt)
        self._times = [-math.inf]
        self._impulses = [0j]
        self._thrusts = [0j]
        self._climb_rates = [0.0]

    def record(self, time: float, asked: complex, climb_rate: float, dt: float) -> None:
        self.fit.record(time, asked, dt)
        impulse = self._impulse_of(time)
        change = (asked - self.shortfall - self.thrust) * -math.expm1(-dt / self.fit.lag)
        self._times.append(time)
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
        return self._impulse_of(time - self.fit.delay)

    def velocity_at(self, time: float, sample: Telemetry, push: complex) -> complex:
        """The sample's, carried forward under thrust and a steady push of the air."""
        thrust = self.impulse_at(time) - self.impulse_at(sample.time)
        return horizontal(sample.velocity) + thrust + push * (time - sample.time)

    def thrust_at(self, time: float) -> complex:
        return self._thrusts[bisect_right(self._times, time - self.fit.delay) - 1]

    def climb_rate_at(self, time: float) -> float:
        return self._climb_rates[bisect_right(self._times, time - self._climb_delay) - 1]

    def _impulse_of(self, sent_by: float) -> complex:
        index = bisect_right(self._times, sent_by) - 1
        return self._impulses[index] + self._thrusts[index] * (sent_by - self._times[index]) if index else 0j
