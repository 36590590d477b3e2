"""The speed law of PX4's collision prevention, with its default parameters."""

import math

from alight.control.braking.brake import Approach, Brake, speed_to_stop_within

DELAY = 0.4
ACCELERATION = 3.0
JERK = 8.0
POSITION_GAIN = 0.95
MARGIN = 0.4
"""Its distance has no default. With this much beyond the clearance it rests about where `ico` does."""


class Px4Brake(Brake):
    def limit(self, approach: Approach) -> float:
        if math.isinf(approach.gap):
            return math.inf
        kept = self.settings.braking.clearance + MARGIN
        room = max(0.0, approach.gap - kept - max(approach.closing, 0.0) * DELAY)
        return min(POSITION_GAIN * room, speed_to_stop_within(room, ACCELERATION, 2 * ACCELERATION / JERK))
