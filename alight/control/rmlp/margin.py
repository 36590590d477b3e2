"""Gains are tuned with and without extra delay, and accepted only if they stay steady with more still."""

from collections.abc import Callable
from dataclasses import dataclass

from alight.configs.gains import PidGains
from alight.errors import FlightError

TUNING_DELAYS_IN_LAGS = (0.25, 0.35, 0.45)
CHECK_DELAY_IN_LAGS = 0.5
WORST_COST_GROWTH = 3.0

Cost = Callable[[PidGains, float], float]
"""Of some gains, with some seconds of extra delay."""


@dataclass(frozen=True, slots=True)
class Tuned:
    gains: PidGains
    extra_delay: float
    """What they were checked with."""


def tune_with_margin(tune: Callable[[float], PidGains], cost: Cost, lag: float) -> Tuned:
    """`tune` takes the extra delay to allow for. It is given a longer one each time that the check fails."""
    extra_delay = CHECK_DELAY_IN_LAGS * lag
    for lags in TUNING_DELAYS_IN_LAGS:
        gains = tune(lags * lag)
        if cost(gains, extra_delay) <= WORST_COST_GROWTH * cost(gains, 0.0):
            return Tuned(gains, extra_delay)
    raise FlightError(f"no gains were found that stay steady with {1000 * extra_delay:.0f} ms more delay")
