"""`landing.controller: neural`: the network is the law inside the funnel."""

from operator import mul, truediv

from alight.configs.settings import Settings
from alight.control.guidance.funnel import FunnelGuidance
from alight.control.pilot.network import Units, forward
from alight.errors import InputError
from alight.messages import Capabilities


class NeuralGuidance(FunnelGuidance):
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        super().__init__(settings, capabilities)
        if settings.landing.weights is None:
            raise InputError("landing.weights: the `neural` controller needs weights")
        self._weights = settings.landing.weights
        self._units = Units.for_vehicle(self.position_gain)

    def law(self, offset: complex, yaw_error: float, height_error: float) -> tuple[complex, float, float]:
        errors = tuple(map(truediv, (offset.real, offset.imag, yaw_error, height_error), self._units.errors))
        ahead, left, yaw_rate, climb_rate = map(mul, forward(self._weights, errors), self._units.velocities)
        return complex(ahead, left), yaw_rate, climb_rate
