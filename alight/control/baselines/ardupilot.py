"""ArduPilot's precision landing with its moving-target option: the pad's velocity is fed forward."""

import math

from alight.control.baselines.baseline import Baseline
from alight.control.slots import Chase
from alight.frames import horizontal

BRAKING = 2.5
SLOW_FROM, SLOW_UNTIL = 2.0, 0.35
SLOWEST_DESCENT = 0.1
ACCEPTABLE_ERROR = 0.15


class ArduPilotPrecland(Baseline):
    def velocity(self, chase: Chase) -> complex:
        """Proportional nearby. From further off, the speed from which it can just brake into that range."""
        gain, distance = self.settings.landing.baseline.ardupilot.position_gain, abs(chase.offset)
        linear_range = BRAKING / gain**2
        if distance > linear_range:
            gain = math.sqrt(2 * BRAKING * (distance - linear_range / 2)) / distance
        return horizontal(chase.pad.velocity) + gain * chase.offset

    def descent(self, chase: Chase) -> float:
        own, distance = self.settings.landing.baseline.ardupilot, abs(chase.offset)
        if distance > own.max_distance:
            return 0.0
        if own.slow_down and SLOW_UNTIL < chase.height < SLOW_FROM:
            return max(SLOWEST_DESCENT, own.land_speed / 2 * (1 - distance / ACCEPTABLE_ERROR))
        return own.land_speed
