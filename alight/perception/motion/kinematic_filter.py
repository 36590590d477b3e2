"""A Kalman filter for position, velocity and acceleration along one axis, calm and agile by turns.

It is written out in scalars because it runs at every frame.
"""

import math
from dataclasses import dataclass

from alight.perception.motion.agility import USUAL_AGILITY, switched, weighed

Covariance = tuple[float, float, float, float, float, float]
"""The upper triangle by rows: pp, pv, pa, vv, va, aa."""


@dataclass(frozen=True, slots=True)
class Wander:
    """How fast the variances of velocity and of acceleration grow, per second."""

    velocity: float
    acceleration: float


def sigmas_ahead(covariance: Covariance, ahead: float) -> tuple[float, float]:
    """Of position and velocity, `ahead` seconds on, if no new manoeuvre begins."""
    pp, pv, pa, vv, va, aa = covariance
    half = ahead * ahead / 2
    position = pp + 2 * (ahead * pv + half * (pa + vv + ahead * va)) + half * half * aa
    return math.sqrt(position), math.sqrt(vv + 2 * (ahead * va + half * aa))


@dataclass(slots=True)
class _Model:
    p: float
    v: float
    a: float
    covariance: Covariance

    def predict(self, dt: float, wander: Wander, fade: float) -> None:
        half = dt * dt / 2
        self.p += self.v * dt + self.a * half
        self.v += self.a * dt
        self.a *= fade
        pp, pv, pa, vv, va, aa = self.covariance
        p_v, p_a, v_a = pv + dt * vv + half * va, pa + dt * va + half * aa, va + dt * aa
        drift, jerk = wander.velocity * dt, wander.acceleration * dt
        self.covariance = (
            pp + dt * (pv + p_v) + half * (pa + p_a) + dt * dt * (drift / 3 + jerk * half / 10),
            p_v + dt * p_a + dt * (drift / 2 + jerk * half / 4),
            fade * p_a + jerk * half / 3,
            vv + dt * (va + v_a) + drift + jerk * dt * dt / 3,
            fade * v_a + jerk * dt / 2,
            fade * fade * aa + jerk,
        )

    def correct(self, measured: float, variance: float) -> float:
        """Returns the log-likelihood of the measurement."""
        pp, pv, pa, vv, va, aa = self.covariance
        total = pp + variance
        surprise = measured - self.p
        gain_p, gain_v, gain_a = pp / total, pv / total, pa / total
        self.p += gain_p * surprise
        self.v += gain_v * surprise
        self.a += gain_a * surprise
        keep = 1 - gain_p
        self.covariance = (
            keep * pp,
            keep * pv,
            keep * pa,
            vv - gain_v * pv,
            va - gain_v * pa,
            aa - gain_a * pa,
        )
        return -(surprise**2 / total + math.log(total)) / 2

    def mixed(self, other: "_Model", share: float) -> "_Model":
        p, v, a = other.p - self.p, other.v - self.v, other.a - self.a
        keep = 1 - share
        mine, theirs = self.covariance, other.covariance
        covariance = (
            keep * mine[0] + share * (theirs[0] + keep * p * p),
            keep * mine[1] + share * (theirs[1] + keep * p * v),
            keep * mine[2] + share * (theirs[2] + keep * p * a),
            keep * mine[3] + share * (theirs[3] + keep * v * v),
            keep * mine[4] + share * (theirs[4] + keep * v * a),
            keep * mine[5] + share * (theirs[5] + keep * a * a),
        )
        return _Model(self.p + share * p, self.v + share * v, self.a + share * a, covariance)


class KinematicFilter:
    def __init__(self, position: float, sigmas: tuple[float, float, float], fade_time: float) -> None:
        """It starts at rest. An acceleration that is no longer seen fades over `fade_time`."""
        covariance = (sigmas[0] ** 2, 0.0, 0.0, sigmas[1] ** 2, 0.0, sigmas[2] ** 2)
        self.position, self.velocity, self.acceleration = position, 0.0, 0.0
        self.agility = USUAL_AGILITY
        self._calm = _Model(position, 0.0, 0.0, covariance)
        self._agile = _Model(position, 0.0, 0.0, covariance)
        self._fade_time = fade_time

    def update(self, dt: float, measured: float, variance: float, calm: Wander, agile: Wander) -> None:
        agility, settled, woken = switched(self.agility, dt)
        self._calm, self._agile = self._calm.mixed(self._agile, settled), self._agile.mixed(self._calm, woken)
        fade = math.exp(-dt / self._fade_time)
        self._calm.predict(dt, calm, fade)
        self._agile.predict(dt, agile, fade)
        share = self.agility = weighed(
            agility, self._calm.correct(measured, variance), self._agile.correct(measured, variance)
        )
        self.position = self._calm.p + share * (self._agile.p - self._calm.p)
        self.velocity = self._calm.v + share * (self._agile.v - self._calm.v)
        self.acceleration = self._calm.a + share * (self._agile.a - self._calm.a)

    def sigmas(self, ahead: float) -> tuple[float, float]:
        return sigmas_ahead((self._agile if self.agility > 0.5 else self._calm).covariance, ahead)
