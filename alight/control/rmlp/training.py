"""Trains an emulator: sample by sample as the paper does, or in batch for a model that must be right."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import least_squares

from alight.control.rmlp.emulator import Array, Emulator, Shape

FIRST_RATE = 0.075
TOLERATED_GROWTH = 1.029
RATE_DECREASE = 0.685
RATE_INCREASE = 1.05
MAX_RATE = 1.0
WEIGHT_DECAY = 0.05
BATCH_EVALUATIONS = 20

Record = tuple[Array, Array]
"""An input, and the output that it caused."""


def next_rate(rate: float, error: float, last_error: float) -> float:
    if abs(error) > TOLERATED_GROWTH * abs(last_error):
        return rate * RATE_DECREASE
    return min(rate * RATE_INCREASE, MAX_RATE)


def adapt_online(emulator: Emulator, record: Record, updates_per_sample: int) -> tuple[Emulator, Array]:
    """Steepest descent, at a fixed rate for one update a sample and an adaptive rate for more.

    Also returns the error on each sample, from before the network had learned it.
    """
    u, target = record
    shape = emulator.shape
    x = emulator.regressors(u, np.zeros_like(u))
    outputs = np.zeros(shape.feedback)
    sensitivities = np.zeros((shape.feedback, len(emulator.weights)))
    errors = np.empty(len(u))
    rate = FIRST_RATE
    for k in range(len(u)):
        x[k, shape.inputs :] = outputs
        errors[k] = error = emulator.output(x[k]) - target[k]
        for _ in range(updates_per_sample):
            by_weights, by_feedback = emulator.partials(x[k : k + 1])
            sensitivity = by_weights[0] + by_feedback[0] @ sensitivities
            emulator = emulator.with_weights(emulator.weights - rate * error * sensitivity)
            last_error, error = error, emulator.output(x[k]) - target[k]
            if updates_per_sample > 1:
                rate = next_rate(rate, float(error), float(last_error))
        outputs = np.append(error + target[k], outputs[:-1])
        sensitivities = np.vstack([sensitivity, sensitivities[:-1]])
    return emulator, errors


def fit_in_batch(shape: Shape, records: Sequence[Record], rng: np.random.Generator) -> Emulator:
    """Levenberg–Marquardt: first with the measured output fed back, which is easy, and then running free."""
    start = Emulator.untrained(shape, rng)
    inputs = [u for u, _ in records]
    target = np.concatenate([y for _, y in records])
    x = np.vstack([start.regressors(u, y) for u, y in records])

    def solve(weights: Array, free: bool) -> Array:
        def residuals(trial: Array) -> Array:
            emulator = start.with_weights(trial)
            y = np.concatenate([emulator.free_run(u) for u in inputs]) if free else emulator.output(x)
            return np.append(y - target, WEIGHT_DECAY * trial)

        def jacobian(trial: Array) -> Array:
            emulator = start.with_weights(trial)
            blocks = [emulator.sensitivities(u) for u in inputs] if free else [emulator.partials(x)[0]]
            return np.vstack([*blocks, WEIGHT_DECAY * np.eye(len(trial))])

        return least_squares(
            residuals, weights, jacobian, method="lm", x_scale=1.0, max_nfev=BATCH_EVALUATIONS
        ).x

    return start.with_weights(solve(solve(start.weights, free=False), free=True))
