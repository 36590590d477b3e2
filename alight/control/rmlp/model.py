"""An emulator of one axis of a vehicle, in real units, that has proved itself on data it never saw."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from alight.control.rmlp.emulator import Array, Emulator, Shape
from alight.control.rmlp.training import Record, fit_in_batch
from alight.errors import FlightError

TRAINING_SHARE = 2 / 3
WORST_FIT = 0.25
"""Held-out free-run error, as a share of the output's own spread."""
FEEDBACK_TAPS = 2
HIDDEN_UNITS = 3

Plant = Callable[[Array], Array]
"""One step: from the acceleration asked of each of a batch of vehicles to the acceleration delivered."""


@dataclass(frozen=True, slots=True)
class Model:
    emulator: Emulator
    scale: float
    """The largest acceleration that was asked for."""
    dt: float
    fit_error: float

    def plant(self, batch: int = 1, extra_delay: float = 0.0) -> Plant:
        taps, late = self.emulator.shape.inputs, round(extra_delay / self.dt)
        rest = self.emulator.free_run(np.zeros(10 * taps))[-1]
        line = np.zeros((batch, late + taps + FEEDBACK_TAPS))
        line[:, late + taps :] = rest

        def step(asked: Array) -> Array:
            line[:, 1 : late + taps] = line[:, : late + taps - 1]
            line[:, 0] = asked / self.scale
            delivered = self.emulator.output(line[:, late:])
            line[:, late + taps + 1 :] = line[:, late + taps : -1]
            line[:, late + taps] = delivered
            return (delivered - rest) * self.scale

        return step

    def lag(self) -> float:
        """Seconds for the answer to a step to reach 63 % of its peak: delay and time constant together."""
        step = self.plant()
        response = np.array(
            [step(np.array([self.scale / 4]))[0] for _ in range(5 * self.emulator.shape.inputs)]
        )
        return float(np.argmax(response >= (1 - 1 / math.e) * response.max())) * self.dt


def identify(records: Sequence[Record], dt: float, longest_delay: float) -> Model:
    """Fits the first two thirds of each record, and refuses the result unless it predicts the rest."""
    scale = max(float(np.abs(u - u.mean()).max()) for u, _ in records)
    scaled = [((u - u.mean()) / scale, (y - y.mean()) / scale) for u, y in records]
    edges = [int(len(u) * TRAINING_SHARE) for u, _ in scaled]
    shape = Shape(round(longest_delay / dt) + 1, FEEDBACK_TAPS, HIDDEN_UNITS, linear_output=True)
    training = [(u[:edge], y[:edge]) for (u, y), edge in zip(scaled, edges, strict=True)]
    emulator = fit_in_batch(shape, training, np.random.default_rng(0))

    held_out = [(emulator.free_run(u)[edge:], y[edge:]) for (u, y), edge in zip(scaled, edges, strict=True)]
    predicted, measured = np.hstack(held_out)
    error, spread = math.sqrt(np.mean((predicted - measured) ** 2)), float(measured.std())
    if not error < WORST_FIT * spread:
        raise FlightError(
            f"the emulator is too poor to tune on: its held-out error is {error * scale:.2f} against a "
            f"response of {spread * scale:.2f} (RMS), and {WORST_FIT:.0%} of that is the limit. "
            "Fly again in calmer air, with the vehicle free to tilt."
        )
    return Model(emulator, scale, dt, error / spread)
