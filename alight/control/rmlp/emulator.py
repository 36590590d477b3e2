"""The recurrent multilayer perceptron, and the gradient of its output by real-time recurrent learning.

    x = [u(k) … u(k−N+1), y(k−1) … y(k−P)]        v = tanh(W·[1, x])        y = f(w·[1, v])
    S(k) = dy(k)/dθ = ∂y/∂θ + Σ_p ∂y/∂y(k−p)·S(k−p)

Signals are scaled to about ±1 before they come here. The weights θ are w, then W by rows.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float64]
INITIAL_WEIGHT = 0.1


@dataclass(frozen=True, slots=True)
class Shape:
    inputs: int
    """N"""
    feedback: int
    """P"""
    hidden: int
    """K"""
    linear_output: bool = False
    """f is the identity, not the paper's tanh."""


@dataclass(frozen=True, slots=True, eq=False)
class Emulator:
    shape: Shape
    weights: Array

    @classmethod
    def untrained(cls, shape: Shape, rng: np.random.Generator) -> "Emulator":
        count = 1 + shape.hidden * (2 + shape.inputs + shape.feedback)
        return cls(shape, rng.uniform(-INITIAL_WEIGHT, INITIAL_WEIGHT, count))

    def with_weights(self, weights: Array) -> "Emulator":
        return replace(self, weights=weights)

    def output(self, x: Array) -> Array:
        """y, for one x or for rows of them."""
        return self._layers(x)[1]

    def partials(self, x: Array) -> tuple[Array, Array]:
        """For rows of x: ∂y/∂θ, and ∂y/∂y(k−p) for p from 1 to P."""
        w, hidden_weights = self._split()
        v, y = self._layers(x)
        slope = np.ones((len(x), 1)) if self.shape.linear_output else 1 - y[:, None] ** 2
        back = slope * w[1:] * (1 - v**2)
        by_hidden = back[:, :, None] * np.insert(x, 0, 1.0, axis=1)[:, None, :]
        by_weights = np.hstack([slope, slope * v, by_hidden.reshape(len(x), -1)])
        return by_weights, back @ hidden_weights[:, 1 + self.shape.inputs :]

    def regressors(self, u: Array, y: Array) -> Array:
        """Each x(k) of a run from rest in which `y` is fed back."""
        return np.hstack(
            [_history(u, self.shape.inputs), _history(np.append(0.0, y[:-1]), self.shape.feedback)]
        )

    def free_run(self, u: Array) -> Array:
        """The response from rest, with the network's own output fed back."""
        x = self.regressors(u, np.zeros_like(u))
        y = np.zeros(self.shape.feedback + len(u))
        for k in range(len(u)):
            x[k, self.shape.inputs :] = y[k : k + self.shape.feedback][::-1]
            y[k + self.shape.feedback] = self.output(x[k])
        return y[self.shape.feedback :]

    def sensitivities(self, u: Array) -> Array:
        """S(k) at each step of a free run."""
        total, by_feedback = self.partials(self.regressors(u, self.free_run(u)))
        for k in range(1, len(u)):
            earlier = total[max(k - self.shape.feedback, 0) : k][::-1]
            total[k] += by_feedback[k, : len(earlier)] @ earlier
        return total

    def _split(self) -> tuple[Array, Array]:
        edge = 1 + self.shape.hidden
        return self.weights[:edge], self.weights[edge:].reshape(self.shape.hidden, -1)

    def _layers(self, x: Array) -> tuple[Array, Array]:
        w, hidden_weights = self._split()
        v = np.tanh(hidden_weights[:, 0] + x @ hidden_weights[:, 1:].T)
        g = w[0] + v @ w[1:]
        return v, g if self.shape.linear_output else np.tanh(g)


def _history(signal: Array, length: int) -> Array:
    return sliding_window_view(np.pad(signal, (length - 1, 0)), length)[:, ::-1]
