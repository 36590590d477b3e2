"""Whether the air would blow the vehicle over once it is down: in this gust, and in this weather."""

import math

from alight.control.felt_wind import FeltWind
from alight.frames import GRAVITY

MEMORY = 12.0
TOO_OFTEN_FOR_DECK = 0.7
TOO_OFTEN_FOR_GROUND = 0.05
"""Shares of the recent seconds. The ground's height is unknown, so no lull can be picked to meet it in."""
SLOW = 3.0
"""m/s over the ground. Any faster, much of the push is drag that a landing there would not meet."""


class Gale:
    def __init__(self, wind: FeltWind, foot_reach: float, gear_height: float) -> None:
        self._wind = wind
        self._toppling_push = GRAVITY * foot_reach / max(gear_height, foot_reach)
        self._share = self._share_while_slow = 0.0

    def watch(self, speed: float, dt: float) -> None:
        gusting, step = self.gusting, -math.expm1(-dt / MEMORY)
        self._share += (gusting - self._share) * step
        if speed < SLOW:
            self._share_while_slow += (gusting - self._share_while_slow) * step

    @property
    def gusting(self) -> bool:
        return self._wind.likely_peak > self._toppling_push

    @property
    def forbids_deck(self) -> bool:
        return self.gusting or self._share > TOO_OFTEN_FOR_DECK

    @property
    def forbids_ground(self) -> bool:
        return self._share_while_slow > TOO_OFTEN_FOR_GROUND
