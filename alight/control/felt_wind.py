"""The wind, known only by its push on the vehicle, in m/s²."""

import math

PRESENT_TIME = 0.15
STEADY_TIME = 0.6
GUSTINESS_TIME = 4.0
GUST_FACTOR = 9.0
"""From the RMS flutter about the steady push, to the margin that keeps a vehicle upright once it is down."""
LEAST_GUSTINESS = 0.01


class FeltWind:
    def __init__(self) -> None:
        self.steady = 0j
        self._present = 0j
        self._flutter_squared = 0.0

    def feel(self, push: complex, dt: float) -> None:
        self._present += (push - self._present) * -math.expm1(-dt / PRESENT_TIME)
        self.steady += (push - self.steady) * -math.expm1(-dt / STEADY_TIME)
        flutter_squared = abs(self._present - self.steady) ** 2
        self._flutter_squared += (flutter_squared - self._flutter_squared) * -math.expm1(-dt / GUSTINESS_TIME)

    def gustiness(self, noise: float) -> float:
        """How fast the push's variance grows: the random walk that, beside that white noise, flutters so."""
        response = (STEADY_TIME - PRESENT_TIME) ** 2 / (STEADY_TIME + PRESENT_TIME)
        return max(LEAST_GUSTINESS, self._flutter_squared / response - noise / (STEADY_TIME * PRESENT_TIME))

    @property
    def likely_peak(self) -> float:
        """The hardest that it may push during a touchdown that begins now."""
        return abs(self._present) + GUST_FACTOR * math.sqrt(self._flutter_squared)
