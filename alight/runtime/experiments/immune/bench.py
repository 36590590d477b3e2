"""The paper's wing on its test bench, and the three paths that it follows.

The paper gives the period, spring, airspeed, damping and disturbance. The rest is our choice.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from alight.control.immune.servo import WingServo
from alight.sim.flapper.shoulder import Shoulder

PERIOD = 0.01
SUBSTEPS = 10
DURATION = 4.0
SETTLED_AFTER = 2.0
AIRSPEED = 10.0
FLAP_DAMPING, FOLD_DAMPING = 0.1, 0.06
STROKE = 0.8


@dataclass(frozen=True, slots=True)
class Path:
    """One beat a second. The wing folds `folds` times in each, about the angle `raised`."""

    fold: float
    folds: int = 1
    raised: float = 0.0

    def at(self, time: float) -> tuple[complex, complex, complex]:
        """The angles, their rates and their accelerations."""
        beat, folding = math.tau, math.tau * self.folds
        flap, fold = STROKE * math.cos(beat * time), self.fold * math.sin(folding * time)
        return (
            complex(flap, self.raised + fold),
            complex(-STROKE * beat * math.sin(beat * time), self.fold * folding * math.cos(folding * time)),
            complex(-(beat**2) * flap, -(folding**2) * fold),
        )


PATHS = {"cruise": Path(0.3), "reverse": Path(-0.2, raised=0.6), "hover": Path(0.15, folds=2)}


def disturbance(time: float) -> complex:
    return complex(10 * math.sin(time) + 5, 15 * math.cos(4 * time) - 8)


def to_angle_rates(angles: complex, spin: complex) -> complex:
    """Y·[p q]."""
    flap, fold = angles.real, angles.imag
    return complex(spin.real + math.sin(flap) * math.tan(fold) * spin.imag, math.cos(flap) * spin.imag)


def to_spin(angles: complex, rates: complex) -> complex:
    """Y⁻¹·Ω̇."""
    q = rates.imag / math.cos(angles.real)
    return complex(rates.real - math.sin(angles.real) * math.tan(angles.imag) * q, q)


@dataclass(frozen=True, slots=True)
class BenchWing:
    """Ω̈ = f + g·u + Y·J⁻¹·Δ."""

    shoulder: Shoulder
    inertia: float = 1.0

    def unforced(self, angles: complex, rates: complex, airspeed: float) -> complex:
        """f = Ẏ·[p q] + Y·J⁻¹·(N·k·l₁² − v·C·[p q])."""
        spin = to_spin(angles, rates)
        damping = airspeed * complex(FLAP_DAMPING * spin.real, FOLD_DAMPING * spin.imag)
        sine, cosine, tangent = math.sin(angles.real), math.cos(angles.real), math.tan(angles.imag)
        turning = spin.imag * complex(
            cosine * tangent * rates.real + sine * (1 + tangent**2) * rates.imag, -sine * rates.real
        )
        return turning + self.accelerated_by(angles, self.shoulder.spring_moment(angles) - damping)

    def accelerated_by(self, angles: complex, moment: complex) -> complex:
        return to_angle_rates(angles, moment / self.inertia)

    def acceleration(
        self, angles: complex, rates: complex, forces: tuple[float, float], time: float, airspeed: float
    ) -> complex:
        moment = self.shoulder.muscle_moment(angles, *forces) + disturbance(time)
        return self.unforced(angles, rates, airspeed) + self.accelerated_by(angles, moment)


NOMINAL = BenchWing(Shoulder(lever=1.0, stiffness=10.0))

Controller = Callable[[complex, complex, tuple[complex, complex, complex]], tuple[float, float]]
"""From the wing's angles, its rates and the point of the path, to the two muscle forces."""


def driven_by(servo: WingServo) -> Controller:
    """The servo knows the nominal wing at the nominal airspeed, and nothing of the disturbance."""

    def control(
        angles: complex, rates: complex, path: tuple[complex, complex, complex]
    ) -> tuple[float, float]:
        feedforward = path[2] - NOMINAL.unforced(angles, rates, AIRSPEED)
        wanted = servo.respond(angles - path[0], rates - path[1], feedforward)
        servo.remember(wanted)
        return NOMINAL.shoulder.muscle_forces(angles, NOMINAL.inertia * to_spin(angles, wanted))

    return control


@dataclass(frozen=True, slots=True)
class Trace:
    times: NDArray[np.float64]
    wanted: NDArray[np.complex128]
    angles: NDArray[np.complex128]
    effort: NDArray[np.float64]
    """‖u‖."""

    @property
    def error(self) -> NDArray[np.float64]:
        return np.abs(self.angles - self.wanted)

    @property
    def settled_error(self) -> float:
        return float(self.error[self.times >= SETTLED_AFTER].max())

    @property
    def total_error(self) -> float:
        return float(self.error.sum() * PERIOD)

    @property
    def energy(self) -> float:
        return float(self.effort.sum() * PERIOD)

    @property
    def peak(self) -> float:
        return float(self.effort.max())


def track(control: Controller, path: Path, airspeed_spread: float = 0.0, wing: BenchWing = NOMINAL) -> Trace:
    """Runs the wing from rest, with the airspeed drawn anew in each period."""
    chance = random.Random(0)
    times = np.arange(0.0, DURATION, PERIOD, dtype=np.float64)
    step = PERIOD / SUBSTEPS
    angles = rates = 0j
    rows = []
    for time in times.tolist():
        point = path.at(time)
        forces = control(angles, rates, point)
        rows.append((point[0], angles, math.hypot(*forces)))
        airspeed = AIRSPEED * (1 + chance.uniform(-airspeed_spread, airspeed_spread))
        for substep in range(SUBSTEPS):
            acceleration = wing.acceleration(angles, rates, forces, time + substep * step, airspeed)
            angles += (rates + 0.5 * step * acceleration) * step
            rates += step * acceleration
    return Trace(times, *map(np.array, zip(*rows, strict=True)))
