"""The memory network and the immune factors, for a plant ẋ = f + g·u + Δ with error e = x − x*.

The network answers in units of a = g·u. With n = ẋ* − f, period T, order m and C the binomial coefficient:

    a[k] = Σ₁ᵐ w1[j]·a[k−j] + Σ₀ᵐ w2[j]·n[k−j] + Σ₀ᵐ w3[j]·e[k−j] / T
    w2[j] = (−1)ʲ·C(m, j)      w1[j] = −w2[j]      w3[j] = −(−1)ʲ·C(m+1, j+1)

which leaves e[k+1] = T × the m-th difference of Δ. Two axes travel together as one complex number.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

ORDERS = (1, 2, 3, 4)

ImmuneFactor = Callable[[float, float], float]
"""σ, from the time since the start and the size of the error: 0 is all reflex, 1 all memory."""


def weights(order: int) -> list[tuple[int, int, int]]:
    """(w1, w2, w3) for each age from 0 to `order`. w1 has no term of age 0."""
    table = []
    for age in range(order + 1):
        sign = (-1) ** age
        w2 = sign * math.comb(order, age)
        table.append((-w2 if age else 0, w2, -sign * math.comb(order + 1, age + 1)))
    return table


class MemoryNetwork:
    """Call `respond`, then `remember`, once each period."""

    def __init__(self, period: float, order: int = 1) -> None:
        if order not in ORDERS:
            raise ValueError(f"The order must be one of {ORDERS}, not {order}.")
        (_, _, self._error_weight), *self._past_weights = (
            (w1, w2, w3 / period) for w1, w2, w3 in weights(order)
        )
        self._nominal = self._error = 0j
        self._memory = [0j] * (order + 1)
        """What the past adds to this response, and to each of those that follow."""

    def respond(self, error: complex, nominal: complex) -> complex:
        self._error, self._nominal = error, nominal
        return nominal + self._error_weight * error + self._memory[0]

    def remember(self, applied: complex) -> None:
        """`applied` is what reached the plant. Remembering the response itself would wind up at a limit."""
        memory = self._memory
        for age, (w1, w2, w3) in enumerate(self._past_weights):
            memory[age] = memory[age + 1] + w1 * applied + w2 * self._nominal + w3 * self._error


@dataclass(frozen=True, slots=True)
class HardSwitch:
    at: float

    def __call__(self, time: float, error: float) -> float:
        return float(time >= self.at)


@dataclass(frozen=True, slots=True)
class AdaptiveSwitch:
    """σ = 1 − exp(−μ·t / (‖e‖ + ε))."""

    rate: float
    error_floor: float = 0.01

    def __call__(self, time: float, error: float) -> float:
        return 1.0 - math.exp(-self.rate * time / (error + self.error_floor))
