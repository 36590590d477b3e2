"""Figures of merit for a response that should come to rest at zero error."""

import numpy as np
from numpy.typing import NDArray

Series = NDArray[np.float64]


def overshoot(error: Series) -> float:
    """How far the error goes past zero, on the other side from where it began."""
    return max(0.0, float(np.max(-np.sign(error[0]) * error)))


def time_within(error: Series, band: float, dt: float, *, for_good: bool) -> float:
    """When the error first enters ±`band`, or enters it `for_good`. Infinite if it never does."""
    inside = np.abs(error) <= band
    if for_good:
        inside = np.logical_and.accumulate(inside[::-1])[::-1]
    return float(np.argmax(inside)) * dt if inside.any() else float("inf")
