"""Seeded randomness."""

import math
from random import Random

from alight.frames import Vec3, direction


def stream(seed: int, purpose: str) -> Random:
    """Each part of the world draws from its own stream, so that no part changes another's luck."""
    return Random(f"{seed}/{purpose}")


def any_direction(random: Random) -> complex:
    return direction(random.uniform(0, math.tau))


def in_disc(random: Random, radius: float) -> complex:
    return radius * math.sqrt(random.random()) * any_direction(random)


class GaussMarkov:
    """Correlated noise on three axes. The update is exact, so its statistics do not depend on the step."""

    def __init__(self, sigma: Vec3, correlation_time: float, dt: float, random: Random) -> None:
        self._gauss = random.gauss
        self._decay = math.exp(-dt / correlation_time)
        self._kick = [axis * math.sqrt(1 - self._decay**2) for axis in sigma]
        self.value: Vec3 = (random.gauss(0, sigma[0]), random.gauss(0, sigma[1]), random.gauss(0, sigma[2]))

    def step(self) -> Vec3:
        (x, y, z), (kick_x, kick_y, kick_z) = self.value, self._kick
        gauss, decay = self._gauss, self._decay
        self.value = (gauss(x * decay, kick_x), gauss(y * decay, kick_y), gauss(z * decay, kick_z))
        return self.value


class Spells:
    """Faults that come at random and last a while. With no `mean_gap` between them, there are none."""

    def __init__(self, mean_gap: float | None, lasting: tuple[float, float], random: Random) -> None:
        self._mean_gap, self._lasting, self._random = mean_gap, lasting, random
        self._start = self._end = 0.0

    def holds(self, time: float) -> bool:
        while self._mean_gap and time >= self._end:
            self._start = self._end + self._random.expovariate(1 / self._mean_gap)
            self._end = self._start + self._random.uniform(*self._lasting)
        return self._start <= time < self._end
