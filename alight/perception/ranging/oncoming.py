"""How fast the nearest obstacle is itself coming on, from echoes that fall twice on the same spot."""

from collections import deque
from statistics import linear_regression, median

from alight.frames import horizontal
from alight.perception.ranging.beam import Ray

FURTHEST = 15.0
SHORTEST_SPAN, LONGEST_SPAN = 0.6, 2.2
SAME_SPOT = 0.08
"""Metres across the beam. An echo that slid further along a slanting wall would make it seem to move."""
SQUARE_ON, RANGE_NOISE = 1.08, 0.15
"""Only echoes this nearly as close as the closest are used: a slanting beam overstates the speed."""
PAIRS, PAIRS_WITHIN = 12, 1.5
ONE_FACE, NARROWEST_FACE = 1.5, 0.5
SLOWEST, FASTEST = 0.16, 4.0
"""Slower cannot be told from the error in the vehicle's own velocity. Faster is another obstacle."""


class OncomingSpeed:
    def __init__(self) -> None:
        self._echoes: deque[tuple[float, complex]] = deque()
        self._pairs: deque[tuple[float, float, complex]] = deque()

    def add(self, ray: Ray) -> complex | None:
        """The obstacle's velocity toward the sensor. None where there is no new measure."""
        start, point = horizontal(ray.start), horizontal(ray.end)
        if not ray.blocked or not 0 < abs(point - start) < FURTHEST:
            return None
        echoes, pairs = self._echoes, self._pairs
        echoes.append((ray.time, point))
        while ray.time - echoes[0][0] > LONGEST_SPAN:
            echoes.popleft()
        while pairs and ray.time - pairs[0][0] > PAIRS_WITHIN:
            pairs.popleft()
        if abs(point - start) <= SQUARE_ON * min(abs(echo - start) for _, echo in echoes) + RANGE_NOISE:
            self._pair(ray.time, point, (point - start) / abs(point - start))
        if len(pairs) < PAIRS:
            return None
        speed, bearing = median(pair[1] for pair in pairs), sum(pair[2] for pair in pairs)
        for _ in range(PAIRS // 2):
            pairs.popleft()
        if speed < SLOWEST or not bearing:
            return 0j
        return -speed * self._square_to_face(ray.time, point, bearing / abs(bearing), speed)

    def _square_to_face(self, time: float, point: complex, bearing: complex, speed: float) -> complex:
        """A range finder shows only the motion across a face, whichever way its beam happened to point."""
        offsets = ((echo - point) / bearing - speed * (time - then) for then, echo in self._echoes)
        face = [offset for offset in offsets if abs(offset) < ONE_FACE]
        across = [offset.imag for offset in face]
        if max(across) - min(across) < NARROWEST_FACE:
            return bearing
        slope = linear_regression(across, [offset.real for offset in face]).slope
        return bearing * complex(1, -slope) / abs(complex(1, slope))

    def _pair(self, time: float, point: complex, bearing: complex) -> None:
        for then, echo in self._echoes:
            if time - then < SHORTEST_SPAN:
                return
            offset = (echo - point) / bearing
            if abs(offset.imag) < SAME_SPOT and abs(speed := offset.real / (time - then)) < FASTEST:
                self._pairs.append((time, speed, bearing))
                return
