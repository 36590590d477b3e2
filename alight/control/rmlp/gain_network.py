"""The paper's 3-3-3 network from a loop's error, its integral and its rate to the three PID gains.

    K = K0·exp(3.5·tanh(b2 + W2·tanh(b1 + W1·x)))

The weights are b2, W2, b1 and W1. With all but b2 at zero, the gains are constant.
"""

import numpy as np

from alight.configs.gains import PidGains
from alight.control.rmlp.emulator import Array

WEIGHT_COUNT = 24
CONSTANT_WEIGHTS = 3
GAIN_RANGE = 3.5


def untrained_weights(rng: np.random.Generator) -> Array:
    """Gives the first guess everywhere. A hidden layer of zeros would never begin to learn."""
    return np.append(np.zeros(12), rng.uniform(-1, 1, 12))


def scheduled_gains(first_guess: PidGains, weights: Array, x: Array) -> Array:
    """Rows of p, i and d, for a batch of networks with one row of `weights` and of `x` each."""
    b2, w2, b1, w1 = weights[:, :3], weights[:, 3:12], weights[:, 12:15], weights[:, 15:]
    hidden = np.tanh(b1 + (w1.reshape(-1, 3, 3) @ x[:, :, None])[:, :, 0])
    output = np.tanh(b2 + (w2.reshape(-1, 3, 3) @ hidden[:, :, None])[:, :, 0])
    return np.exp(GAIN_RANGE * output) * (first_guess.p, first_guess.i, first_guess.d)


def gains_at_rest(first_guess: PidGains, weights: Array) -> PidGains:
    p, i, d = scheduled_gains(first_guess, weights[None], np.zeros((1, 3)))[0]
    return rounded_gains(p, i, d)


def rounded_gains(p: float, i: float, d: float) -> PidGains:
    return PidGains(p=float(f"{p:.3g}"), i=float(f"{i:.3g}"), d=float(f"{d:.3g}"))
