"""What a turn on the spot has shown to be free, and the shortest sidestep through it."""

import cmath
import math
from collections.abc import Callable, Iterable

from alight.frames import direction, horizontal
from alight.perception.ranging.beam import Ray
from alight.perception.ranging.memory import ObstacleMemory

SECTORS = 90
SIDESTEP_STEP = 0.25
LONGEST_SIDESTEP = 10.0
SPARE = 0.45
"""A planned way is this much wider than the berth, so that flying it does not set off the brakes."""
ROOM_TO_STOP = 0.5
DEEPER = 0.4
"""Metres more of opening for each metre aside, or a wall that slants a little would seem to have one."""
FAN = math.radians(12)
"""A sidestep needs to have been seen this far to each side of its line."""


class Scan:
    def __init__(self) -> None:
        self._free: dict[int, float] = {}

    def add(self, rays: Iterable[Ray]) -> None:
        for ray in rays:
            sector = _sector(horizontal(ray.axis))
            self._free[sector] = min(ray.sight, self._free.get(sector, math.inf))

    def shows_free(self, offset: complex) -> bool:
        """A sector that the beam stepped over is judged by both its neighbours."""
        sector, free = _sector(offset), self._free
        beside = min(free.get((sector + step) % SECTORS, 0.0) for step in (-1, 1))
        return free.get(sector, beside) > abs(offset)

    def sidestep(
        self,
        memory: ObstacleMemory,
        start: complex,
        ahead: complex,
        aside: complex,
        berth: float,
        permitted: Callable[[complex], bool],
    ) -> float | None:
        """How far to go along `aside` for a way past what lies at the offset `ahead`."""
        bearing, wide = ahead / abs(ahead), berth + SPARE
        longest = min(LONGEST_SIDESTEP, memory.room(start, aside, berth)[0] - ROOM_TO_STOP)
        for step in range(math.floor(longest / SIDESTEP_STEP) + 1):
            length = step * SIDESTEP_STEP
            shift = length * aside
            if step and not (self.shows_free(shift + berth * aside) and permitted(start + shift)):
                return None
            through = shift + ahead + (berth + DEEPER * length) * bearing
            opening = (through + side * berth * aside for side in (-0.5, 0, 0.5))
            if (
                all(self.shows_free(point) for point in opening)
                and (
                    not step or all(self.shows_free(berth * aside * direction(turn)) for turn in (-FAN, FAN))
                )
                and memory.room(start + shift, bearing, wide)[0] > abs(ahead)
            ):
                return length
        return None


def _sector(offset: complex) -> int:
    return round(cmath.phase(offset) / math.tau * SECTORS) % SECTORS
