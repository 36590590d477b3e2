"""A PID loop from the pad's offset to velocity, with Ziegler–Nichols gains, descending inside a cone."""

from alight.configs.baselines import PidLandingSettings
from alight.configs.gains import PidGains
from alight.configs.settings import Settings
from alight.control.baselines.baseline import Baseline
from alight.control.pid import Pid
from alight.control.slots import Chase
from alight.frames import horizontal, shorten
from alight.messages import Capabilities

RULES = {
    "classic": (0.6, 1 / 2, 1 / 8),
    "some-overshoot": (1 / 3, 1 / 2, 1 / 3),
    "no-overshoot": (0.2, 1 / 2, 1 / 3),
    "pi": (0.45, 1 / 1.2, 0.0),
}
"""The gain over the ultimate gain, and the integral and derivative times over the ultimate period."""
LARGEST_ERROR = 1.0
"""A larger offset counts as this much, so that the integral does not wind up during the approach."""
CONE_MOUTH = 0.1


def ziegler_nichols(settings: PidLandingSettings) -> PidGains:
    share, integral_time, derivative_time = RULES[settings.rule]
    gain, period = share * settings.ultimate_gain, settings.ultimate_period
    return PidGains(p=gain, i=gain / (integral_time * period), d=gain * derivative_time * period)


class PidLanding(Baseline):
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        super().__init__(settings, capabilities)
        self._own = settings.landing.baseline.pid
        self._pid: Pid[complex] | None = None

    def velocity(self, chase: Chase) -> complex:
        own_velocity = horizontal(chase.vehicle.velocity)
        if self._pid is None:
            self._pid = Pid(ziegler_nichols(self._own), 0j, self.settings.safety.max_speed)
            self._pid.integral = own_velocity
        drift = horizontal(chase.pad.velocity) - own_velocity
        return self._pid.update(shorten(chase.offset, LARGEST_ERROR), drift, chase.dt)

    def descent(self, chase: Chase) -> float:
        radius = CONE_MOUTH + self._own.cone * max(chase.height, 0.0)
        return self._own.land_speed * max(1 - abs(chase.offset) / radius, 0.0)
