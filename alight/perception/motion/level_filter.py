"""A Kalman filter for the pad's motion across the ground, calm and agile by turns.

The vehicle's reported velocity drifts, and that drift looks like motion of the pad. But the vehicle can
accelerate only by its tilt and by the air's push, and the push changes smoothly. So the push is a fourth
state, and whatever else the reported velocity does is taken as drift, before the late video could show it.

States are complex, and both axes share one covariance. The first index of each array is the model.
"""

import math
from collections.abc import Reversible
from itertools import takewhile

import numpy as np

from alight.control.air_force import AirReading
from alight.frames import direction
from alight.perception.motion.agility import USUAL_AGILITY, switched, weighed
from alight.perception.motion.kinematic_filter import sigmas_ahead

POSITION, VELOCITY, ACCELERATION, PUSH = range(4)

ODOMETRY_WANDER = 0.003
CALM_JERK, AGILE_JERK = 0.0015, 2.0
UNFELT_GUSTINESS = 1.0
"""How fast the variances of velocity, of acceleration and of the push grow."""
FADE_TIME = 4.0
"""Over which an acceleration that is no longer seen fades."""
MOST_DRIFT_SHARE = 0.95
FIRST_SIGMAS = (3.0, 0.4, 5.0)
"""Of velocity, acceleration and push, when the pad is first seen."""


class LevelFilter:
    """Its arrays are replaced and never changed, so a shallow copy can be carried on by itself."""

    def __init__(self, time: float, position: complex, sigma: float, velocity: complex) -> None:
        self.time = time
        self.agility = USUAL_AGILITY
        self._means = [[position, velocity, 0j, 0j]] * 2
        self._covariances = np.array([np.diag((sigma, *FIRST_SIGMAS)) ** 2] * 2)

    @property
    def state(self) -> list[complex]:
        return [calm + self.agility * (agile - calm) for calm, agile in zip(*self._means, strict=True)]

    def sigmas(self, ahead: float) -> tuple[float, float]:
        (pp, pv, pa, _), (_, vv, va, _), (_, _, aa, _), _ = self._covariances[
            int(self.agility > 0.5)
        ].tolist()
        return sigmas_ahead((pp, pv, pa, vv, va, aa), ahead)

    def follow(self, readings: Reversible[AirReading], until: float, turn_rate: float) -> None:
        """Moves on as far as the readings reach."""
        unread = list(takewhile(lambda reading: reading.end > self.time, reversed(readings)))
        for reading in reversed(unread):
            if max(reading.start, self.time) >= until:
                break
            self._advance(reading.start, turn_rate)
            self._advance(min(reading.end, until), turn_rate, reading)

    def update(
        self,
        time: float,
        measured: complex,
        variance: float,
        readings: Reversible[AirReading],
        turn_rate: float,
    ) -> None:
        self._mix(time - self.time)
        self.follow(readings, time, turn_rate)
        self._advance(time, turn_rate)
        self.agility = weighed(self.agility, *self._correct(POSITION, measured, variance))

    def _mix(self, dt: float) -> None:
        self.agility, *shares = switched(self.agility, dt)
        means, share = np.array(self._means), np.array(shares)[:, None]
        apart = means[::-1] - means
        self._means = (means + share * apart).tolist()
        spread = np.outer(apart[0], apart[0].conj()).real / 2
        share, mine = share[:, None], self._covariances
        self._covariances = mine + share * (mine[::-1] - mine + (1 - share) * spread)

    def _advance(self, time: float, turn_rate: float, reading: AirReading | None = None) -> None:
        if (dt := time - self.time) <= 0:
            return
        self.time = time
        drift_share = min(reading.drift_share, MOST_DRIFT_SHARE) if reading else 0.0
        wander = np.zeros((2, 4, 4))
        wander[:, VELOCITY, VELOCITY] = ODOMETRY_WANDER * (1 - drift_share) * dt / 2
        wander[0, ACCELERATION, ACCELERATION] = CALM_JERK * dt / 2
        wander[1, ACCELERATION, ACCELERATION] = AGILE_JERK * dt / 2
        wander[:, PUSH, PUSH] = (reading.gustiness if reading else UNFELT_GUSTINESS) * dt / 2
        self._covariances = self._covariances + wander
        if reading:
            self._correct(PUSH, reading.push, reading.noise / dt)

        half, fade, half_turn = dt * dt / 2, math.exp(-dt / FADE_TIME), direction(turn_rate * dt / 2)
        turn, means = half_turn * half_turn, []
        for position, velocity, acceleration, push in self._means:
            drift = drift_share * (reading.unexplained - push) if reading else 0j
            position += (velocity * dt + acceleration * half) * half_turn + drift * half
            velocity = (velocity + acceleration * dt) * turn + drift * dt
            means.append([position, velocity, acceleration * fade * turn, push])
        self._means = means
        step = np.array(
            ((1, dt, half, -drift_share * half), (0, 1, dt, -drift_share * dt), (0, 0, fade, 0), (0, 0, 0, 1))
        )
        self._covariances = step @ self._covariances @ step.T + wander

    def _correct(self, part: int, measured: complex, variance: float) -> list[float]:
        """Returns each model's log-likelihood of the measurement."""
        column = self._covariances[:, part]
        totals = column[:, part, None] + variance
        gains = column / totals
        self._covariances = self._covariances - gains[:, :, None] * column[:, None]
        means, likelihoods = [], []
        for mean, gain, (total,) in zip(self._means, gains.tolist(), totals.tolist(), strict=True):
            surprise = measured - mean[part]
            means.append([value + share * surprise for value, share in zip(mean, gain, strict=True)])
            likelihoods.append(-(abs(surprise) ** 2) / total / 2 - math.log(total))
        self._means = means
        return likelihoods
