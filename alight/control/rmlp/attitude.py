"""Trains one axis's gain network by closing its PID round the emulator, as on a stand."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize

from alight.configs.gains import PidGains
from alight.control.rmlp.emulator import Array
from alight.control.rmlp.gain_network import CONSTANT_WEIGHTS, WEIGHT_COUNT, gains_at_rest, scheduled_gains
from alight.control.rmlp.margin import Tuned, tune_with_margin
from alight.control.rmlp.model import Model, Plant

RELEASE_ANGLE = math.radians(10)
DURATION = 3.0
LOAD_START = 1.5
LOAD_SHARE = 0.1
"""The load step, as a share of the largest acceleration."""
CASES = ((1, 1), (1, -1), (-1, 1), (-1, -1))
"""The side of the release and of the load. Shown only one, a gain network learns to lean into the load."""
ANGLE_NOISE = math.radians(0.25)
RATE_NOISE = 0.02
EFFORT_PRICE = 0.5
OVERSHOOT_PRICE = 2.0
INPUT_SCALE = np.array([1.0, 1.0, 10.0]) * RELEASE_ANGLE
FIRST_GUESS = PidGains(p=30.0, i=10.0, d=5.0)
ITERATIONS = 25
STRIDE = 0.05
"""The first change of the weights. A long one lands among gains so high that the command only chatters."""
NUDGE = 1e-5


@dataclass(frozen=True, slots=True)
class Trial:
    """A release from 10° under a gain network's PID, on noisy sensors."""

    first_guess: PidGains
    limit: float
    dt: float

    def run(
        self, plant: Plant, weights: Array, sides: Array | float = 1.0, loads: Array | float = 0.0
    ) -> tuple[Array, Array]:
        """Angles and commands by time, with a column for each row of `weights`."""
        steps, batch = round(DURATION / self.dt), len(weights)
        angle, rate, integral = sides * np.full(batch, RELEASE_ANGLE), np.zeros(batch), np.zeros(batch)
        angles, commands = np.empty((steps, batch)), np.empty((steps, batch))
        for k, noise in enumerate(np.random.default_rng(0).normal(0, (ANGLE_NOISE, RATE_NOISE), (steps, 2))):
            terms = np.column_stack([noise[0] - angle, integral, noise[1] - rate])
            gains = scheduled_gains(self.first_guess, weights, terms / INPUT_SCALE)
            angles[k], commands[k] = angle, np.clip((gains * terms).sum(axis=1), -self.limit, self.limit)
            integral += terms[:, 0] * self.dt
            rate += (plant(commands[k]) + loads * (k * self.dt >= LOAD_START)) * self.dt
            angle += rate * self.dt
        return angles, commands


def costs(model: Model, first_guess: PidGains, weights: Array, extra_delay: float) -> Array:
    """One for each row of `weights`."""
    sides, loads = np.tile(CASES, (len(weights), 1)).T
    plant, trial = model.plant(len(sides), extra_delay), Trial(first_guess, model.scale, model.dt)
    angles, commands = trial.run(
        plant, weights.repeat(len(CASES), axis=0), sides, loads * LOAD_SHARE * model.scale
    )
    error, effort = angles * sides / RELEASE_ANGLE, commands / model.scale
    penalty = error**2 + OVERSHOOT_PRICE * np.minimum(error, 0) ** 2 + EFFORT_PRICE * effort**2
    return penalty.sum(axis=0).reshape(len(weights), -1).mean(axis=1) * model.dt


def train(model: Model, first_guess: PidGains, weights: Array, free: int, extra_delay: float = 0.0) -> Array:
    """Descends on the first `free` weights. The gradient comes from one batch of nudged networks."""
    nudges = NUDGE * np.eye(free + 1, WEIGHT_COUNT, k=-1)

    def moved(strides: Array) -> Array:
        return weights + STRIDE * np.pad(strides, (0, WEIGHT_COUNT - free))

    def with_gradient(strides: Array) -> tuple[float, Array]:
        batch = moved(strides) + STRIDE * nudges
        cost = np.log(sum(costs(model, first_guess, batch, delay) for delay in {0.0, extra_delay}))
        return cost[0], (cost[1:] - cost[0]) / NUDGE

    return moved(
        minimize(
            with_gradient, np.zeros(free), jac=True, bounds=[(-15, 15)] * free, options={"maxfun": ITERATIONS}
        ).x
    )


def attitude_cost(model: Model, gains: PidGains, extra_delay: float) -> float:
    return float(costs(model, gains, np.zeros((1, WEIGHT_COUNT)), extra_delay)[0])


def tune_attitude(model: Model) -> Tuned:
    """Constant gains, which is what flies."""
    blank = np.zeros(WEIGHT_COUNT)
    return tune_with_margin(
        lambda delay: gains_at_rest(FIRST_GUESS, train(model, FIRST_GUESS, blank, CONSTANT_WEIGHTS, delay)),
        partial(attitude_cost, model),
        model.lag(),
    )
