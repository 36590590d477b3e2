"""Where obstacles were seen. A beam on a tilting, turning body looks elsewhere just when it matters."""

import math
from collections import deque
from dataclasses import dataclass

from alight.frames import horizontal
from alight.perception.ranging.beam import Ray

CELL = 0.25
MOST_MARKS = 250
KEPT_FOR = 20.0
"""Seconds. The vehicle's own position drifts, so older marks mislead."""
TRUSTED_FOR = 1.0
"""Seconds in which no ray erases a mark: the rays just beside a pole must not."""
THROUGH_ACROSS, THROUGH_UP = 0.12, 0.2
SURELY_FREE = 0.95
"""The share of a ray that noise cannot have carried into the obstacle."""
OWN_LEVEL = 0.8
"""A mark within so many metres of the vehicle's height is in its way whatever is seen above or below."""
ONE_BODY = 3.5
"""Marks this near to an echo that comes on are taken to move with it."""
COMES_ON_FOR = 12.0
CARRIED_ALONG_FOR = 3.0
"""Older marks of a moving obstacle are dropped: the error in its speed would carry them far."""
SURFACE_KEPT_FOR, SURFACE_SPACING = 3.0, 0.1


@dataclass(slots=True)
class Mark:
    seen_at: complex
    height: float
    time: float
    velocity: complex = 0j

    def at(self, time: float) -> complex:
        return self.seen_at + self.velocity * (time - self.time)


class ObstacleMemory:
    """For level flight. A mark stands for a column of unknown height, until a ray shows a way past it."""

    def __init__(self) -> None:
        self._marks: dict[tuple[int, int], Mark] = {}
        self._mover: Mark | None = None
        self._time = 0.0
        self.points: list[tuple[complex, complex]] = []
        """The position and velocity of each mark, as of the last `advance`."""

    @property
    def oncoming(self) -> complex:
        """The velocity of the obstacle that was last found to be coming on."""
        mover = self._mover
        return mover.velocity if mover and self._time - mover.time < COMES_ON_FOR else 0j

    def add(self, ray: Ray) -> None:
        if self._marks:
            self._erase_along(ray)
        if ray.blocked:
            east, north, height = ray.end
            mark = Mark(complex(east, north), height, ray.time)
            if self._mover and abs(self._mover.at(ray.time) - mark.seen_at) < ONE_BODY:
                mark.velocity = self.oncoming
            cell = (round(east / CELL), round(north / CELL))
            self._marks.pop(cell, None)
            self._marks[cell] = mark

    def set_motion(self, ray: Ray, velocity: complex) -> None:
        """What `ray` ends on moves so, and has done since it was first seen."""
        echo = Mark(horizontal(ray.end), ray.end[2], ray.time, velocity)
        for cell, mark in list(self._marks.items()):
            age = ray.time - mark.time
            if abs(mark.seen_at + velocity * age - echo.seen_at) < ONE_BODY:
                mark.velocity = velocity
                if velocity and age > CARRIED_ALONG_FOR:
                    del self._marks[cell]
        if velocity or (self._mover and abs(self._mover.at(ray.time) - echo.seen_at) < ONE_BODY):
            self._mover = echo

    def forget_below(self, height: float) -> None:
        self._marks = {cell: mark for cell, mark in self._marks.items() if mark.height > height}

    def advance(self, time: float) -> None:
        self._time, marks = time, self._marks
        while marks and (len(marks) > MOST_MARKS or time - next(iter(marks.values())).time > KEPT_FOR):
            del marks[next(iter(marks))]
        self.points = [(mark.at(time), mark.velocity) for mark in marks.values()]

    def room(self, start: complex, bearing: complex, radius: float) -> tuple[float, complex]:
        """How far a disc can go along `bearing` before it meets a mark, and that mark's velocity."""
        turn, nearest, its_velocity = bearing.conjugate(), math.inf, 0j
        for point, velocity in self.points:
            offset = (point - start) * turn
            if -radius < offset.imag < radius and offset.real > 0:
                travel = offset.real - math.sqrt(radius**2 - offset.imag**2)
                if travel < nearest:
                    nearest, its_velocity = travel, velocity
        return nearest, its_velocity

    def _erase_along(self, ray: Ray) -> None:
        level_axis = horizontal(ray.axis)
        if not (run := abs(level_axis)):
            return
        start, own_height = horizontal(ray.start), ray.start[2]
        turn, slope, reach = (
            level_axis.conjugate() / run,
            ray.axis[2] / run,
            SURELY_FREE * ray.length * run,
        )
        erased = []
        for cell, mark in self._marks.items():
            offset = (mark.at(ray.time) - start) * turn
            if abs(offset.imag) < THROUGH_ACROSS and 0 < offset.real < reach:
                other = own_height if abs(mark.height - own_height) > OWN_LEVEL else mark.height
                low, high = sorted((mark.height, other))
                passes = low - THROUGH_UP < own_height + slope * offset.real < high + THROUGH_UP
                if passes and ray.time - mark.time > TRUSTED_FOR:
                    erased.append(cell)
        for cell in erased:
            del self._marks[cell]


class SurfaceMemory:
    """What was lately seen above the vehicle, or below it."""

    def __init__(self) -> None:
        self._marks: deque[Mark] = deque(maxlen=round(SURFACE_KEPT_FOR / SURFACE_SPACING))
        self._in_beam: Ray | None = None

    def add(self, ray: Ray) -> None:
        self._in_beam = ray if ray.blocked else None
        if ray.blocked and not (self._marks and ray.time - self._marks[-1].time < SURFACE_SPACING):
            self._marks.append(Mark(horizontal(ray.end), ray.end[2], ray.time))

    def heights(self, position: complex, radius: float, time: float) -> list[float]:
        """Of what is in the beam now, and of what was seen within `radius`."""
        near = [
            mark.height
            for mark in self._marks
            if abs(mark.seen_at - position) < radius and time - mark.time < SURFACE_KEPT_FOR
        ]
        return [*near, self._in_beam.end[2]] if self._in_beam else near
