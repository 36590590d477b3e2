"""`control.adaptation: rbf`: feeds forward the drag and the ground effect that this flight has met so far."""

import math

from alight.configs.settings import Settings
from alight.control.rbf.modulator import network_share
from alight.control.rbf.network import Learning, RbfNetwork
from alight.control.slots import Adaptation, Regime
from alight.frames import Vec3, clip, horizontal, norm, shorten, spatial
from alight.messages import Capabilities

DRAG = Learning(max_units=16, error_goal=0.05, weight_spread=2.0, bias_drift=0.4, noise=0.3, spacing=0.25)
GROUND_EFFECT = Learning(max_units=4, error_goal=0.05, weight_spread=0.3, bias_drift=0.3, noise=0.3)
DRAG_WIDTH = 8.0
"""m/s. Drag is smooth, so a unit reaches far."""
GROUND_EFFECT_REACH = 0.4
"""m. Ground effect fades with height over about this distance."""
GROUND_EFFECT_WIDTHS = 3.0
LESSON_TIME = 0.2
"""s. Residuals are noisy differences, so each lesson is their mean over this long."""
TRUSTED_VELOCITY_ERROR = 2.5
MAX_HORIZONTAL = 4.0
MAX_ADDED_SINK = 0.15
"""m/s. What a wrongly learned ground effect may add to the touchdown."""
HIGH_UP = (0.0,)


class RbfAdaptation(Adaptation):
    """Each network's bias soaks up the gusts and is never fed forward: those belong to the observer."""

    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        super().__init__(settings, capabilities)
        self.drag = RbfNetwork(DRAG, 0j)
        self.ground_effect = RbfNetwork(GROUND_EFFECT, 0.0)
        self._start_lesson()

    def predict(self, regime: Regime) -> Vec3:
        share = network_share(norm(regime.velocity_error) / TRUSTED_VELOCITY_ERROR)
        drag = shorten(self.drag.shape(_drag_inputs(horizontal(regime.velocity))), MAX_HORIZONTAL)
        lift = self.ground_effect.shape(_nearness(regime.clearance)) - self.ground_effect.shape(HIGH_UP)
        lift = clip(lift, 0.0, MAX_ADDED_SINK / self.capabilities.climb_lag)
        return spatial(share * drag, share * lift)

    def learn(self, regime: Regime, residual: Vec3, dt: float) -> None:
        self._elapsed += dt
        self._travel += horizontal(regime.velocity) * dt
        self._push += horizontal(residual) * dt
        self._lift += residual[2] * dt
        if self._elapsed >= LESSON_TIME:
            elapsed = self._elapsed
            self.drag.learn(_drag_inputs(self._travel / elapsed), self._push / elapsed, elapsed)
            self.ground_effect.learn(_nearness(regime.clearance), self._lift / elapsed, elapsed)
            self._start_lesson()

    def _start_lesson(self) -> None:
        self._elapsed = self._lift = 0.0
        self._travel = self._push = 0j


def _drag_inputs(velocity: complex) -> tuple[float, float]:
    return (velocity.real / DRAG_WIDTH, velocity.imag / DRAG_WIDTH)


def _nearness(clearance: float) -> tuple[float]:
    """All great heights map to one input, so that no unit is spent on them."""
    return (GROUND_EFFECT_WIDTHS * math.exp(-max(clearance, 0.0) / GROUND_EFFECT_REACH),)
