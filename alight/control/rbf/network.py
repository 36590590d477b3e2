"""A network of Gaussian units that learns online, and adds units one at a time where it needs them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul
from typing import Generic

import numpy as np

from alight.control.pid import Signal


@dataclass(frozen=True, slots=True)
class Learning:
    """How a network learns. Spreads are standard deviations, in the unit of its output."""

    max_units: int
    error_goal: float
    """No unit is added while the error is smaller."""
    weight_spread: float
    """Of a new unit's weight."""
    bias_drift: float
    """How far the part of the target that no input explains wanders in a second."""
    noise: float
    """Of one sample of the target."""
    spacing: float = 1.0
    """A new unit keeps this many widths from the others."""


class RbfNetwork(Generic[Signal]):
    """y(z) = bias + Σ a_j·exp(−½‖z − c_j‖²), for inputs z that are scaled to a width of one."""

    def __init__(self, learning: Learning, zero: Signal) -> None:
        self.learning = learning
        self.zero: Signal = zero
        self.bias: Signal = zero
        self.centres: list[Sequence[float]] = []
        self.weights: list[Signal] = []
        self.covariance = np.eye(1) * learning.weight_spread**2
        """Of the bias and then the weights."""

    def __call__(self, inputs: Sequence[float]) -> Signal:
        return self.bias + self.shape(inputs)

    def shape(self, inputs: Sequence[float]) -> Signal:
        """The part of the output that depends on the inputs."""
        return sum(map(mul, self.weights, self.activations(inputs)), self.zero)

    def activations(self, inputs: Sequence[float]) -> list[float]:
        return [math.exp(-0.5 * math.dist(inputs, centre) ** 2) for centre in self.centres]

    def learn(self, inputs: Sequence[float], target: Signal, dt: float) -> None:
        """One step of recursive least squares, `dt` seconds after the last."""
        error = target - self(inputs)
        if abs(error) > self.learning.error_goal and self._has_room_at(inputs):
            self._add_unit(inputs)
        self.covariance[0, 0] += self.learning.bias_drift**2 * dt
        features = np.array([1.0, *self.activations(inputs)])
        reach = self.covariance @ features
        gain = reach / (features @ reach + self.learning.noise**2)
        self.covariance -= np.outer(gain, reach)
        bias_gain, *weight_gains = gain.tolist()
        self.bias += bias_gain * error
        self.weights = [
            weight + share * error for weight, share in zip(self.weights, weight_gains, strict=True)
        ]

    def _has_room_at(self, inputs: Sequence[float]) -> bool:
        return len(self.centres) < self.learning.max_units and all(
            math.dist(inputs, centre) > self.learning.spacing for centre in self.centres
        )

    def _add_unit(self, centre: Sequence[float]) -> None:
        self.centres.append(centre)
        self.weights.append(self.zero)
        self.covariance = np.pad(self.covariance, (0, 1))
        self.covariance[-1, -1] = self.learning.weight_spread**2
