"""PX4's precision landing: fly to where the pad is, wait over it, then descend whatever the offset.

It has no velocity feed-forward, so it trails a moving pad by the pad's speed over the position gain.
"""

import math

from alight.configs.settings import Settings
from alight.control.baselines.baseline import Baseline
from alight.control.slots import Chase
from alight.frames import clip, shorten
from alight.messages import Capabilities

CRUISE_SPEED = 5.0
ACCELERATION = 3.0
SETTLING_TIME = 2.0
HIGH_DESCENT = 1.5
SLOW_BELOW, FAST_ABOVE = 5.0, 10.0


class Px4Precland(Baseline):
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        super().__init__(settings, capabilities)
        self._own = settings.landing.baseline.px4
        self._first_over_pad = math.inf
        self._descending = False

    def velocity(self, chase: Chase) -> complex:
        offset, now = chase.offset, chase.vehicle.time
        over_pad = max(abs(offset.real), abs(offset.imag)) < self._own.acceptance_radius
        if over_pad:
            self._first_over_pad = min(self._first_over_pad, now)
        settled = over_pad and now - self._first_over_pad >= SETTLING_TIME
        self._descending = chase.hold_height is None and (self._descending or settled)
        return shorten(
            self._own.position_gain * offset, min(CRUISE_SPEED, math.sqrt(ACCELERATION * abs(offset)))
        )

    def descent(self, chase: Chase) -> float:
        high = clip((chase.height - SLOW_BELOW) / (FAST_ABOVE - SLOW_BELOW), 0.0, 1.0)
        return (
            self._own.land_speed + high * (HIGH_DESCENT - self._own.land_speed) if self._descending else 0.0
        )
