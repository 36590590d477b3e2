"""A battery that drains with the power that lift takes."""

from alight.configs.sim import BatterySettings


class Battery:
    def __init__(self, settings: BatterySettings) -> None:
        self.charge = settings.charge
        self._endurance = settings.endurance

    def drain(self, effort: float, dt: float) -> None:
        """By momentum theory, power grows as lift to the power of 1.5."""
        self.charge = max(self.charge - effort**1.5 * dt / self._endurance, 0.0)
