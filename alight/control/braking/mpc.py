"""A small model-predictive brake: a quadratic programme over the next speeds, solved by SciPy."""

import math

import numpy as np
from scipy.optimize import minimize

from alight.configs.braking import Way
from alight.configs.settings import Settings
from alight.control.braking.brake import Approach, Brake
from alight.control.tuning import response_lag
from alight.messages import Capabilities

STEPS = 14
STEP = 0.3
PERIOD = 0.1
DECELERATION = 2.5
MARGIN = 0.2
LAG_IN_RESPONSES = 1.5
REVERSE_SPEED = 0.2


class MpcBrake(Brake):
    """Keeps nearest to the wanted speed while a lagging model of the vehicle stays short of the obstacle."""

    def __init__(self, settings: Settings, capabilities: Capabilities, way: Way) -> None:
        super().__init__(settings, capabilities, way)
        self._lag = LAG_IN_RESPONSES * response_lag(capabilities)
        self._plan = np.zeros(STEPS)
        self._limit, self._age = math.inf, math.inf
        slowing = np.eye(STEPS) - np.eye(STEPS, k=-1)
        self._constraints = np.vstack([-STEP * np.tri(STEPS), slowing[1:], np.eye(STEPS)[-1:] * -1])

    def limit(self, approach: Approach) -> float:
        self._age += approach.dt
        room = approach.gap - self.settings.braking.clearance - MARGIN
        if room > max(approach.wanted, approach.closing, 0.0) * STEPS * STEP:
            self._limit, self._age = math.inf, math.inf
        elif self._age >= PERIOD:
            self._limit, self._age = (
                self._solve(room - self._lag * max(approach.closing, 0.0), approach.wanted),
                0.0,
            )
        return self._limit

    def _solve(self, room: float, wanted: float) -> float:
        """`room` is what is left once the vehicle has coasted through its lag. Every plan ends at rest."""
        if room <= 0:
            return max(room / STEP, -REVERSE_SPEED)
        slack = np.concatenate([np.full(STEPS, room), np.full(STEPS - 1, DECELERATION * STEP), [0.0]])
        urgency = np.geomspace(1.0, 0.01, STEPS)
        self._plan = minimize(
            lambda speeds: (urgency @ (speeds - wanted) ** 2, 2 * urgency * (speeds - wanted)),
            self._plan,
            jac=True,
            method="SLSQP",
            bounds=[(0.0, None)] * STEPS,
            constraints={
                "type": "ineq",
                "fun": lambda speeds: self._constraints @ speeds + slack,
                "jac": lambda _: self._constraints,
            },
        ).x
        return float(self._plan[0])
