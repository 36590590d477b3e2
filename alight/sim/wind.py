"""A steady wind from a random bearing, with gusts."""

from random import Random

from alight.configs.sim import WindSettings
from alight.frames import add, spatial
from alight.sim.noise import GaussMarkov, any_direction


class Wind:
    def __init__(self, settings: WindSettings, dt: float, random: Random) -> None:
        self.mean = spatial(settings.speed * any_direction(random))
        sigma = settings.speed * settings.gustiness
        self._gusts = GaussMarkov((sigma, sigma, sigma / 2), settings.gust_time, dt, random)
        self.velocity = add(self.mean, self._gusts.value)

    def step(self) -> None:
        self.velocity = add(self.mean, self._gusts.step())
