"""A route over the ground as a chain of arcs, each with a steady acceleration. It is exact at any time."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from alight.frames import direction


class Leg(NamedTuple):
    duration: float
    acceleration: float = 0.0
    curvature: float = 0.0
    """Positive turns left."""


class Progress(NamedTuple):
    position: complex
    heading: float
    speed: float
    """Negative in reverse."""
    turn_rate: float = 0.0

    def after(self, leg: Leg, time: float) -> "Progress":
        speed = self.speed + leg.acceleration * time
        distance = (self.speed + speed) / 2 * time
        turn = leg.curvature * distance
        chord = 2 * math.sin(turn / 2) / leg.curvature if leg.curvature else distance
        position = self.position + chord * direction(self.heading + turn / 2)
        return Progress(position, self.heading + turn, speed, leg.curvature * speed)


class Route:
    def __init__(self, start: complex, heading: float, legs: Iterable[Leg]) -> None:
        """Starts from rest. `legs` must never end, or end with one of infinite duration."""
        self._legs = iter(legs)
        self._times = [0.0]
        self._driven = [(Progress(start, heading, 0.0), next(self._legs))]

    def at(self, time: float) -> Progress:
        while time > self._times[-1] + self._driven[-1][1].duration:
            start, leg = self._driven[-1]
            self._times.append(self._times[-1] + leg.duration)
            self._driven.append((start.after(leg, leg.duration), next(self._legs)))
        index = bisect_right(self._times, time) - 1
        start, leg = self._driven[index]
        return start.after(leg, time - self._times[index])
