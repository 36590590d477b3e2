"""Flying to a point, and along a line of points."""

import math
from collections.abc import Sequence
from itertools import pairwise

from alight.frames import along, clip

BRAKING = 2.0
ARRIVAL_GAIN = 1.0
LOOK_AHEAD_TIME = 0.7
SHORTEST_LOOK_AHEAD = 0.8
ARRIVED = 0.5


def stopping_speed(distance: float) -> float:
    """The fastest approach from which the vehicle comes gently to rest within `distance`."""
    return ARRIVAL_GAIN * distance / math.sqrt(1 + abs(distance) * ARRIVAL_GAIN**2 / (2 * BRAKING))


def velocity_toward(offset: complex, speed: float) -> complex:
    distance = abs(offset)
    return offset * (min(speed, stopping_speed(distance)) / distance) if distance else 0j


def nearest_on_leg(start: complex, end: complex, point: complex) -> complex:
    leg = end - start
    return start + leg * clip(((point - start) / leg).real, 0.0, 1.0) if leg else start


class Route:
    """Pursues a point that runs ahead of the vehicle along the line."""

    def __init__(self, start: complex, points: Sequence[complex], speed: float) -> None:
        self._points = [start]
        for point in points:
            if abs(point - self._points[-1]) > 1e-6:
                self._points.append(point)
        self._speed = speed
        self._look_ahead = max(SHORTEST_LOOK_AHEAD, LOOK_AHEAD_TIME * speed)
        self._leg = 1
        self.finished = False

    def rejoin(self, position: complex) -> None:
        """Carries on from the nearest leg, or from the first of those that are about as near."""
        distances = [abs(position - nearest_on_leg(*leg, position)) for leg in pairwise(self._points)]
        near = min(distances, default=0.0) + ARRIVED
        self._leg = next((leg for leg, distance in enumerate(distances, 1) if distance < near), 1)

    def velocity(self, position: complex) -> complex:
        points = self._points
        while self._leg < len(points) - 1 and self._leg_is_flown(position):
            self._leg += 1
        if self._leg >= len(points) - 1 and (
            len(points) == 1 or self._left_of_leg(position) < self._look_ahead
        ):
            self.finished = abs(points[-1] - position) < ARRIVED
            return velocity_toward(points[-1] - position, self._speed)
        end, leg = points[self._leg], points[self._leg] - points[self._leg - 1]
        left = self._left_of_leg(position)
        aim = end - leg / abs(leg) * clip(left - self._look_ahead, 0.0, abs(leg)) - position
        speed = min(self._speed, stopping_speed(left)) if self._leg == len(points) - 1 else self._speed
        return aim * (speed / abs(aim)) if aim else 0j

    def _leg_is_flown(self, position: complex) -> bool:
        """Being nearly abreast of its end is not enough: a spiral's centre is abreast of every leg."""
        return abs(self._points[self._leg] - position) < self._look_ahead or self._left_of_leg(position) < 0

    def _left_of_leg(self, position: complex) -> float:
        end, leg = self._points[self._leg], self._points[self._leg] - self._points[self._leg - 1]
        return along(end - position, leg / abs(leg))
