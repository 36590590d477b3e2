"""Finds how promptly the vehicle tilts, since what it declares is only a guess at how it was tuned."""

from collections import deque

import numpy as np

from alight.messages import Capabilities

DEAD_SHARE = 0.4
"""An attitude loop is of second order and starts slowly, so this share of its lag is taken as delay."""
DEAD_SHARES = np.linspace(0.1, 1.6, 31)
LAG_SHARES = np.geomspace(0.3, 1.5, 8)
"""The candidates, as shares of the declared `tilt_lag`."""
WINDOW = 0.6
"""Seconds of tilt that are weighed at once. Their mean is left out, since a trim is no lag."""
FEWEST_SAMPLES = 8
KEPT_COMMANDS = 100
NOISE = 0.05
"""m/s². A misfit this small says nothing."""
LONG_AGO = -1e9
FORGETTING = 0.95


class TiltFit:
    """The delay and the first-order lag that have best foretold the tilt. Steady flight changes neither."""

    def __init__(self, capabilities: Capabilities) -> None:
        declared = capabilities.tilt_lag
        self.delay = capabilities.command_delay + DEAD_SHARE * declared
        self.lag = (1 - DEAD_SHARE) * declared
        self.learning = True
        self._delays = capabilities.command_delay + DEAD_SHARES * declared
        self._lags = LAG_SHARES * declared
        self._prior = np.add.outer((LAG_SHARES - 1 + DEAD_SHARE) ** 2, (DEAD_SHARES - DEAD_SHARE) ** 2)
        self._misfit = np.zeros_like(self._prior)
        self._responses = deque([(LONG_AGO, np.zeros(len(self._lags), complex))], maxlen=KEPT_COMMANDS)
        self._tilts: list[tuple[float, complex]] = []

    def record(self, time: float, asked: complex, dt: float) -> None:
        until, before = self._responses[-1]
        self._responses.append((max(time + dt, until), asked + (before - asked) * np.exp(-dt / self._lags)))

    def compare(self, time: float, tilt: complex) -> None:
        if not self.learning:
            return
        self._tilts.append((time, tilt))
        if len(self._tilts) < FEWEST_SAMPLES or time - self._tilts[0][0] < WINDOW:
            return
        times, tilts = map(np.array, zip(*self._tilts, strict=True))
        self._tilts.clear()
        sent, responses = map(np.array, zip(*self._responses, strict=True))
        moments = times - self._delays[:, None]
        expected = np.array([np.interp(moments, sent, response) for response in responses.T])
        # Logarithms, so that a window at the limit of tilt, which no candidate fits, says little.
        self._misfit = FORGETTING * self._misfit + np.log(np.var(tilts - expected, axis=2) + NOISE**2)
        lag, delay = np.unravel_index((self._misfit + self._prior).argmin(), self._prior.shape)
        self.lag, self.delay = float(self._lags[lag]), float(self._delays[delay])
