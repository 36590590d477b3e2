"""Three neurons that learn, from each late stop, to brake earlier: input correlation (ICO) learning."""

import math
from collections.abc import Sequence

import numpy as np

from alight.configs.braking import Way
from alight.configs.settings import Settings
from alight.control.braking.brake import Approach, Brake
from alight.frames import clip
from alight.messages import Capabilities

SHORTEST_PREDICTION = 2.5
STRONGEST_SIGNAL = 1.6
HEAVIEST_WEIGHT = 2.0
SLOW_FROM, STOP_FROM, REVERSE_FROM = 0.3, 0.9, 0.95
REVERSE_SHARE = 0.2
CREEP_SPEED = 1.0
"""After a stop the unit goes on as if from this speed. At a high one it would rock to and fro."""
AT_REST = 0.05
POLYNOMIAL_DEGREE = 2


class WeightCurve:
    """A polynomial from speed to weight, level beyond the speeds that were learned at."""

    def __init__(self, learned: Sequence[tuple[float, float]]) -> None:
        speeds, weights = zip(*learned, strict=True)
        self._slowest, self._fastest = min(speeds), max(speeds)
        degree = min(POLYNOMIAL_DEGREE, len(set(speeds)) - 1)
        self._coefficients: list[float] = np.polyfit(speeds, weights, degree).tolist()

    def __call__(self, speed: float) -> float:
        speed, weight = clip(speed, self._slowest, self._fastest), 0.0
        for coefficient in self._coefficients:
            weight = weight * speed + coefficient
        return weight


class IcoBrake(Brake):
    def __init__(self, settings: Settings, capabilities: Capabilities, way: Way) -> None:
        super().__init__(settings, capabilities, way)
        self._stored = WeightCurve(getattr(settings.braking.weights, way))
        self._learned = 0.0
        self._strongest_reflex = 0.0
        self._has_stopped = False

    def weight(self, speed: float) -> float:
        return min(self._stored(speed) + self._learned, HEAVIEST_WEIGHT)

    def limit(self, approach: Approach) -> float:
        speed = max(approach.wanted, approach.closing, AT_REST)
        if not self._predictive(approach.gap, speed):
            self._strongest_reflex, self._has_stopped = 0.0, False
            return math.inf
        if self._has_stopped:
            speed = min(speed, CREEP_SPEED)
        predictive = self._predictive(approach.gap, speed)
        reflex = predictive if predictive > 1 else 0.0
        # Only a rise above this approach's strongest reflex teaches, or noise would add weight without end.
        if reflex > self._strongest_reflex and approach.closing > AT_REST:
            self._learned += (
                self.settings.braking.learning_rate * (reflex - self._strongest_reflex) * predictive
            )
        self._strongest_reflex = max(self._strongest_reflex, reflex)
        output = reflex + self.weight(speed) * predictive
        if output >= STOP_FROM and approach.closing < AT_REST:
            self._has_stopped = True
        if output < SLOW_FROM and not self._has_stopped:
            return math.inf
        share = share_of_speed(output)
        return share * (speed if share > 0 else max(speed, CREEP_SPEED))

    def _predictive(self, gap: float, speed: float) -> float:
        """0 at the predictive range, and 1 at the reflex range."""
        braking = self.settings.braking
        span = max(SHORTEST_PREDICTION, braking.look_ahead * speed)
        return clip(1 - (gap - braking.clearance) / span, 0.0, STRONGEST_SIGNAL)


class ReflexBrake(IcoBrake):
    """The same neurons with no predictive weight: nothing happens until the reflex range."""

    def weight(self, speed: float) -> float:
        return 0.0


def share_of_speed(output: float) -> float:
    if output < SLOW_FROM:
        return 1.0
    if output < STOP_FROM:
        return math.sqrt(1 - output)
    return 0.0 if output < REVERSE_FROM else -REVERSE_SHARE
