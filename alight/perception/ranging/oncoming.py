"""How fast an obstacle is itself coming on, from a beam that rests on it."""

from collections import deque
from statistics import linear_regression

from alight.frames import along, horizontal
from alight.perception.ranging.beam import Ray

WINDOW = 0.8
FEWEST_ECHOES = 5
LARGEST_SLIDE = 0.2
"""Metres. An echo that slides further along a slanting wall would make the wall seem to move."""
LARGEST_STEP = 0.5
SLOWEST = 0.14
"""Below this it cannot be told from the error in the vehicle's own velocity."""


class OncomingSpeed:
    def __init__(self) -> None:
        self._echoes: deque[tuple[float, complex]] = deque()

    def add(self, ray: Ray) -> complex | None:
        """The obstacle's velocity toward the sensor, twice a window. None where there is no new measure."""
        if not ray.blocked:
            self._echoes.clear()
            return None
        echoes, point, bearing = self._echoes, horizontal(ray.end), horizontal(ray.axis)
        bearing /= abs(bearing) or 1
        if echoes and abs(point - echoes[-1][1]) > LARGEST_STEP:
            echoes.clear()
        echoes.append((ray.time, point))
        while abs(along(point - echoes[0][1], 1j * bearing)) > LARGEST_SLIDE:
            echoes.popleft()
        if ray.time - echoes[0][0] < WINDOW or len(echoes) < FEWEST_ECHOES:
            return None
        times, depths = [time for time, _ in echoes], [along(echo, bearing) for _, echo in echoes]
        speed = -linear_regression(times, depths).slope
        while ray.time - echoes[0][0] > WINDOW / 2:
            echoes.popleft()
        return -speed * bearing if speed > SLOWEST else 0j
