"""The filter that keeps the wingbeat, which shakes the body by about 1 g, out of the vehicle's estimate."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from alight.frames import normalised
from alight.sim.body import RigidBody
from alight.sim.flapper.design import BEAT_RATE

SAMPLE_PERIOD = 0.0025
TAPS = 13
HARMONICS = 5


def notch_taps() -> NDArray[np.float64]:
    """The smallest taps, oldest first, that pass a ramp without delay and stop each harmonic of the beat."""
    ages = np.arange(TAPS)[::-1]
    phases = np.outer(np.arange(1, HARMONICS + 1), ages) * BEAT_RATE * SAMPLE_PERIOD
    conditions = np.vstack([np.ones(TAPS), ages, np.cos(phases), np.sin(phases)])
    return np.linalg.pinv(conditions)[:, 0]


class RippleFilter:
    def __init__(self) -> None:
        self._taps = notch_taps()
        self._samples: list[tuple[float, ...]] = []

    def add(self, body: RigidBody) -> None:
        """Call once each `SAMPLE_PERIOD`."""
        sample = body.velocity + body.rotation + body.rates
        self._samples = [*self._samples[1:], sample] if self._samples else [sample] * TAPS

    def smoothed(self, body: RigidBody) -> RigidBody:
        if not self._samples:
            return body
        vx, vy, vz, w, x, y, z, p, q, r = (self._taps @ self._samples).tolist()
        return replace(body, velocity=(vx, vy, vz), rotation=normalised((w, x, y, z)), rates=(p, q, r))
