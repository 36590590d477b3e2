"""The classical law inside the funnel: proportional nearby, and no faster than it can brake from far off."""

import math

from alight.control.guidance.funnel import FunnelGuidance

BRAKING = 1.3
HEIGHT_GAIN = 2.0
YAW_GAIN = 1.5


class PredictiveGuidance(FunnelGuidance):
    def law(self, offset: complex, yaw_error: float, height_error: float) -> tuple[complex, float, float]:
        gain = self.position_gain
        closing = offset * gain / math.sqrt(1 + abs(offset) * gain * gain / (2 * BRAKING))
        return closing, YAW_GAIN * yaw_error, HEIGHT_GAIN * height_error
