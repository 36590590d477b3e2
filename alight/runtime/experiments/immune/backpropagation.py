"""The paper's rival: a network trained offline to give the muscle forces for a wanted acceleration."""

import numpy as np
from numpy.typing import NDArray

from alight.control.immune.servo import ServoTuning
from alight.runtime.experiments.immune.bench import AIRSPEED, DURATION, NOMINAL

HIDDEN_UNITS = 20
EPOCHS = 4000
LEARNING_RATE = 0.2
MOMENTUM = 0.95
FORCE_SCALE = 60.0
INPUT_SCALE = np.array([0.9, 0.4, 5.5, 2.5, 50.0, 50.0])
"""Angles, rates and accelerations: a little more than the cruise needs."""


def record_samples(
    count: int, chance: np.random.Generator
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Random forces on the bench's wing, in random states at random times, and what they did."""
    states = chance.uniform(-1, 1, (count, 4)) * INPUT_SCALE[:4]
    forces = chance.uniform(-1, 1, (count, 2)) * FORCE_SCALE
    times = chance.uniform(0, DURATION, count)
    accelerations = np.array(
        [
            NOMINAL.acceleration(angles, rates, tuple(pair), time, AIRSPEED)
            for (angles, rates), pair, time in zip(states.view(complex), forces, times, strict=True)
        ]
    )
    return np.column_stack([states, accelerations.real, accelerations.imag]), forces


class BackpropagationController:
    """Asks its network for the acceleration that the immune network's reflex and surface would."""

    def __init__(self, tuning: ServoTuning, samples: int) -> None:
        self.tuning = tuning
        chance = np.random.default_rng(0)
        self.hidden_weights = chance.normal(0, 0.3, (len(INPUT_SCALE) + 1, HIDDEN_UNITS))
        self.output_weights = chance.normal(0, 0.1, (HIDDEN_UNITS, 2))
        self._train(*record_samples(samples, chance))

    def __call__(
        self, angles: complex, rates: complex, path: tuple[complex, complex, complex]
    ) -> tuple[float, float]:
        slope, error_rate = self.tuning.slope, rates - path[1]
        surface = error_rate + slope * (angles - path[0])
        wanted = path[2] - slope * error_rate - self.tuning.innate_gain * surface
        inputs = _scaled_with_bias(np.array([[angles, rates, wanted]]).view(float))
        first, second = FORCE_SCALE * np.tanh(inputs[0] @ self.hidden_weights) @ self.output_weights
        return float(first), float(second)

    def _train(self, motions: NDArray[np.float64], forces: NDArray[np.float64]) -> None:
        inputs, targets = _scaled_with_bias(motions), forces / FORCE_SCALE
        hidden_step, output_step = np.zeros_like(self.hidden_weights), np.zeros_like(self.output_weights)
        for _ in range(EPOCHS):
            hidden = np.tanh(inputs @ self.hidden_weights)
            error = (hidden @ self.output_weights - targets) / len(inputs)
            hidden_error = error @ self.output_weights.T * (1 - hidden**2)
            output_step = MOMENTUM * output_step - LEARNING_RATE * hidden.T @ error
            hidden_step = MOMENTUM * hidden_step - LEARNING_RATE * inputs.T @ hidden_error
            self.output_weights += output_step
            self.hidden_weights += hidden_step


def _scaled_with_bias(motions: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.column_stack([motions / INPUT_SCALE, np.ones(len(motions))])
