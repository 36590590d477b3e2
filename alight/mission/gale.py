"""Whether the air would blow the vehicle over once it is down: in this gust, and in this weather."""

import math

from alight.control.felt_wind import FeltWind
from alight.frames import GRAVITY

MEMORY = 12.0
TOO_OFTEN_FOR_DECK = 0.6
TOO_OFTEN_FOR_GROUND = 0.05
"""Shares of the recent seconds. The ground's height is unknown, so no lull can be picked to meet it in."""


class Gale:
    def __init__(self, wind: FeltWind, foot_reach: float, gear_height: float) -> None:
        self._wind = wind
        self._toppling_push = GRAVITY * foot_reach / max(gear_height, foot_reach)
        self._share = 0.0

    def watch(self, dt: float) -> None:
        self._share += (self.gusting - self._share) * -math.expm1(-dt / MEMORY)

    @property
    def gusting(self) -> bool:
        return self._wind.likely_peak > self._toppling_push

    @property
    def forbids_deck(self) -> bool:
        return self.gusting or self._share > TOO_OFTEN_FOR_DECK

    @property
    def forbids_ground(self) -> bool:
        return self._share > TOO_OFTEN_FOR_GROUND
