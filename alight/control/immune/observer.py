"""The memory network in a form that survives a delayed loop.

Order 1 of the network amounts to cancelling the last step's disturbance, which one step of delay makes
unstable. Here that disturbance is remembered through a low-pass filter, slow enough for the vehicle's lags.
"""

import math

from alight.configs.settings import Settings
from alight.control.slots import Observer
from alight.frames import GRAVITY, shorten
from alight.messages import Capabilities

BANDWIDTH_TIMES_LAG = 1.6


class ImmuneObserver(Observer):
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        super().__init__(settings, capabilities)
        lag = capabilities.command_delay + capabilities.tilt_lag + capabilities.telemetry_period
        self.bandwidth = BANDWIDTH_TIMES_LAG / lag
        self.limit = GRAVITY * math.tan(capabilities.max_tilt)
        """No more can be cancelled than the vehicle can lean against."""
        self.disturbance = 0j

    def update(self, residual: complex, dt: float) -> complex:
        share = 1 - math.exp(-self.bandwidth * dt)
        self.disturbance = shorten(self.disturbance + share * (residual - self.disturbance), self.limit)
        return self.disturbance
