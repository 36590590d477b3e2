"""The linear-quadratic regulator for one moment: the contact of the feet with the deck.

A change of tilt swings the feet one way before it moves the body the other, so a loop that holds station has
to be gentle. Only the moment of contact counts, though, and its time is known. So this one is stiff while
there is still time to move the body, and eases off toward the end. Its input is the jerk of the thrust.
"""

import math
from functools import cache
from operator import mul
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from alight.frames import GRAVITY, shorten

Value = TypeVar("Value", complex, NDArray[np.float64])

STEP = 0.02
HORIZON = 1.4
TIMING_DOUBT = 0.05
"""Seconds. The standard deviation of the time of contact."""
SLIP, MOMENTUM, TILT = 0.2, 0.15, 0.015
"""Metres of miss that are as bad as a unit at contact: of the feet's velocity, the body's, its acceleration.

With its feet at rest, a body that still moves or tilts trips over them.
"""
STRAYING, JERK, SNAP = 0.02, 2e-5, 1e-8
"""What a squared unit of each costs for a second on the way, in square metres of miss."""
LARGEST_JERK = 30.0
LAST_REACH, REACH_GROWTH = 0.02, 0.3
"""The most miss that is corrected: in metres, and more for each squared second to go."""


class Approach(NamedTuple):
    """The vehicle's horizontal motion relative to the landing point."""

    position: complex
    """Where the feet would be at the tilt that keeps pace with the deck."""
    velocity: complex
    acceleration: complex
    jerk: complex


class ContactRegulator:
    def __init__(self, gear_height: float) -> None:
        self._swing = gear_height / GRAVITY
        self._schedule = _gain_schedule(self._swing)

    def jerk(self, approach: Approach, time_to_go: float) -> complex:
        """A miss beyond reach is conceded: a lunge for the middle could overturn the vehicle."""
        time_to_go = max(time_to_go, 0.0)
        gains = self._schedule[min(round(time_to_go / STEP), len(self._schedule) - 1)]
        resting_place = approach.position + approach.velocity * time_to_go / 2
        conceded = resting_place - shorten(resting_place, LAST_REACH + REACH_GROWTH * time_to_go**2)
        return shorten(gains[0] * conceded - sum(map(mul, gains, approach)), LARGEST_JERK)

    def errors_at_contact(self, approach: Approach, time_to_go: float) -> tuple[float, float]:
        """The miss that it expects to end with, and the slip of the feet or the body, whichever is worse."""
        for steps in range(round(time_to_go / STEP), 0, -1):
            approach = Approach(*_moved_on(*approach[:3], self.jerk(approach, steps * STEP)))
        position, velocity, acceleration, jerk = approach
        return abs(position - self._swing * acceleration), max(
            abs(velocity - self._swing * jerk), abs(velocity)
        )


def _moved_on(
    position: Value, velocity: Value, acceleration: Value, jerk: Value
) -> tuple[Value, Value, Value, Value]:
    return (
        position + STEP * (velocity + STEP * (acceleration / 2 + STEP * jerk / 6)),
        velocity + STEP * (acceleration + STEP * jerk / 2),
        acceleration + STEP * jerk,
        jerk,
    )


@cache
def _gain_schedule(swing: float) -> list[list[float]]:
    """Riccati's recursion, backward from just after contact. The index is the steps to go."""
    position, velocity, acceleration, last_jerk, jerk = np.eye(5)
    step = np.array(_moved_on(position, velocity, acceleration, jerk))
    errors = _squares(position - swing * acceleration, SLIP * (velocity - swing * (jerk + last_jerk) / 2))
    at_contact = errors + _squares(MOMENTUM * velocity, TILT * acceleration)
    on_the_way = STRAYING * errors + JERK * _squares(jerk) + SNAP * _squares((jerk - last_jerk) / STEP)

    cost_to_go, schedule = np.zeros((4, 4)), []
    for steps in range(-round(4 * TIMING_DOUBT / STEP), round(HORIZON / STEP)):
        density = math.exp(-((steps * STEP / TIMING_DOUBT) ** 2) / 2) / (TIMING_DOUBT * math.sqrt(math.tau))
        cost = step.T @ cost_to_go @ step + on_the_way + density * at_contact
        gains = cost[-1, :-1] / cost[-1, -1]
        cost_to_go = cost[:-1, :-1] - np.outer(cost[:-1, -1], gains)
        if steps >= 0:
            schedule.append(gains.tolist())
    return schedule


def _squares(*terms: NDArray[np.float64]) -> NDArray[np.float64]:
    """The quadratic form of the sum of their squares."""
    return np.array(terms).T @ np.array(terms)
