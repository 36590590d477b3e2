"""Fits the network to a pilot's commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from alight.configs.pilot import PilotWeights

Array = NDArray[np.float64]
FIRST_DIAGONAL = 2.0
FIRST_SCATTER = 0.1
WEIGHT_DECAY = 1e-6
MAX_STEPS = 500
DECIMALS = 3


@dataclass(frozen=True, slots=True, eq=False)
class Samples:
    """Rows of four, in the network's units."""

    errors: Array
    commands: Array
    counts: Array
    """1 where a command is one to imitate, and 0 where it says nothing about the law."""

    @classmethod
    def join(cls, parts: Sequence["Samples"]) -> "Samples":
        return cls(*np.hstack([(part.errors, part.commands, part.counts) for part in parts]))

    def __len__(self) -> int:
        return len(self.errors)

    def __getitem__(self, rows: slice) -> "Samples":
        return Samples(self.errors[rows], self.commands[rows], self.counts[rows])

    def with_mirror_images(self) -> "Samples":
        """Each axis reflected, and forward swapped with left: a habit must not become a steady miss."""
        orders = ([0, 1, 2, 3], [1, 0, 2, 3])
        return Samples.join(
            [
                Samples(self.errors[:, order] * signs, self.commands[:, order] * signs, self.counts[:, order])
                for order, signs in product(orders, product((1, -1), (1, -1), (1, -1), (1,)))
            ]
        )


def activations(matrices: Array, errors: Array) -> tuple[Array, Array]:
    hidden = np.tanh(errors @ matrices[0].T / 2)
    return hidden, np.tanh(hidden @ matrices[1].T / 2)


def loss_and_gradient(matrices: Array, samples: Samples) -> tuple[float, Array]:
    """Half the mean square error, and its gradient for W2 and W3."""
    hidden, output = activations(matrices, samples.errors)
    miss = (output - samples.commands) * samples.counts
    output_delta = miss * (1 - output**2) / 2
    hidden_delta = output_delta @ matrices[1] * (1 - hidden**2) / 2
    gradient = np.array([hidden_delta.T @ samples.errors, output_delta.T @ hidden])
    return float(np.sum(miss**2)) / (2 * len(samples)), gradient / len(samples)


def train(samples: Samples, rng: np.random.Generator) -> PilotWeights:
    """An axis that the samples say nothing about keeps the gentle proportional law that it starts with."""
    mirrored = samples.with_mirror_images()
    plain = FIRST_DIAGONAL * np.array([np.eye(4), np.eye(4)])

    def objective(flat: Array) -> tuple[float, Array]:
        matrices = flat.reshape(plain.shape)
        loss, gradient = loss_and_gradient(matrices, mirrored)
        stray = matrices - plain
        return loss + WEIGHT_DECAY * float(np.sum(stray**2)) / 2, (gradient + WEIGHT_DECAY * stray).ravel()

    start = plain.ravel() + rng.uniform(-FIRST_SCATTER, FIRST_SCATTER, plain.size)
    options = {"maxiter": MAX_STEPS, "ftol": 1e-14, "gtol": 1e-9}
    return as_weights(
        minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x.reshape(plain.shape)
    )


def relative_error(weights: PilotWeights, samples: Samples) -> float:
    """The RMS error, as a share of the RMS of the commands themselves."""
    output = activations(as_matrices(weights), samples.errors)[1]
    miss = np.linalg.norm((output - samples.commands) * samples.counts)
    return float(miss / max(float(np.linalg.norm(samples.commands * samples.counts)), 1e-9))


def as_matrices(weights: PilotWeights) -> Array:
    return np.array([weights.hidden, weights.output])


def as_weights(matrices: Array) -> PilotWeights:
    hidden, output = (matrices.round(DECIMALS) + 0.0).tolist()
    return PilotWeights(hidden=hidden, output=output)
