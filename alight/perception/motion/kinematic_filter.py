"""A Kalman filter for position, velocity and acceleration along one axis, or in the horizontal plane.

Platforms cruise most of the time and manoeuvre without warning, so two motion models run side by side and are
mixed by how well each explains the measurements (an interacting multiple model filter). In the plane, states
are complex and both axes share one covariance. It is written out in scalars because it runs at every frame.
"""

import math
from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value", float, complex)
Covariance = tuple[float, float, float, float, float, float]
"""The upper triangle by rows: pp, pv, pa, vv, va, aa."""

CALM_FOR = 5.0
AGILE_FOR = 0.7
"""The mean seconds that a platform stays in each model."""


@dataclass(frozen=True, slots=True)
class Wander:
    """How fast the variances of velocity and of acceleration grow, per second."""

    velocity: float
    acceleration: float


class _Model(Generic[Value]):
    __slots__ = ("a", "covariance", "p", "v")

    def __init__(self, p: Value, v: Value, a: Value, covariance: Covariance) -> None:
        self.p: Value = p
        self.v: Value = v
        self.a: Value = a
        self.covariance = covariance

    def predict(self, dt: float, wander: Wander, fade: float, half_turn: Value) -> None:
        half = dt * dt / 2
        self.p += (self.v * dt + self.a * half) * half_turn
        self.v = (self.v + self.a * dt) * half_turn * half_turn
        self.a *= fade * half_turn * half_turn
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

    def correct(self, measured: Value, variance: float) -> float:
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
        return -(abs(surprise) ** 2 / total + _axes(surprise) * math.log(total)) / 2

    def mixed(self, other: "_Model[Value]", share: float) -> "_Model[Value]":
        p, v, a = other.p - self.p, other.v - self.v, other.a - self.a
        keep = 1 - share
        spread = keep * share / _axes(p)
        p_, v_, a_ = p.conjugate() * spread, v.conjugate() * spread, a.conjugate() * spread
        mine, theirs = self.covariance, other.covariance
        covariance = (
            keep * mine[0] + share * theirs[0] + (p * p_).real,
            keep * mine[1] + share * theirs[1] + (p * v_).real,
            keep * mine[2] + share * theirs[2] + (p * a_).real,
            keep * mine[3] + share * theirs[3] + (v * v_).real,
            keep * mine[4] + share * theirs[4] + (v * a_).real,
            keep * mine[5] + share * theirs[5] + (a * a_).real,
        )
        return _Model(self.p + share * p, self.v + share * v, self.a + share * a, covariance)


def _axes(value: complex) -> int:
    return 2 if isinstance(value, complex) else 1


class KinematicFilter(Generic[Value]):
    def __init__(
        self, position: Value, velocity: Value, sigmas: tuple[float, float, float], fade_time: float
    ) -> None:
        """An acceleration that is no longer seen fades over `fade_time`."""
        covariance = (sigmas[0] ** 2, 0.0, 0.0, sigmas[1] ** 2, 0.0, sigmas[2] ** 2)
        self.position: Value = position
        self.velocity: Value = velocity
        self.acceleration: Value = 0 * velocity
        self._calm: _Model[Value] = _Model(position, velocity, self.acceleration, covariance)
        self._agile: _Model[Value] = _Model(position, velocity, self.acceleration, covariance)
        self.agility = AGILE_FOR / (AGILE_FOR + CALM_FOR)
        self._fade_time = fade_time

    def update(
        self, dt: float, measured: Value, variance: float, calm: Wander, agile: Wander, half_turn: Value
    ) -> None:
        """`half_turn` turns the velocity through half of `dt`: 1 for no turn."""
        wakes = (1 - self.agility) * -math.expm1(-dt / CALM_FOR)
        settles = self.agility * -math.expm1(-dt / AGILE_FOR)
        agility = self.agility + wakes - settles
        self._calm, self._agile = (
            self._calm.mixed(self._agile, min(1.0, settles / (1 - agility))),
            self._agile.mixed(self._calm, min(1.0, wakes / agility)),
        )
        fade = math.exp(-dt / self._fade_time)
        self._calm.predict(dt, calm, fade, half_turn)
        self._agile.predict(dt, agile, fade, half_turn)
        favour = self._calm.correct(measured, variance) - self._agile.correct(measured, variance)
        odds = (1 - agility) / agility * math.exp(max(-10.0, min(10.0, favour)))
        share = self.agility = 1 / (1 + odds)
        self.position = self._calm.p + share * (self._agile.p - self._calm.p)
        self.velocity = self._calm.v + share * (self._agile.v - self._calm.v)
        self.acceleration = self._calm.a + share * (self._agile.a - self._calm.a)

    def sigmas(self, ahead: float) -> tuple[float, float]:
        """Of position and velocity, `ahead` seconds after the last update, if no new manoeuvre begins."""
        pp, pv, pa, vv, va, aa = (self._agile if self.agility > 0.5 else self._calm).covariance
        half = ahead * ahead / 2
        position = pp + 2 * (ahead * pv + half * (pa + vv + ahead * va)) + half * half * aa
        return math.sqrt(position), math.sqrt(vv + 2 * (ahead * va + half * aa))
