"""The vibratory flapping system of the immune network's paper: two depressor muscles and an elevator spring.

Angles and moments are complex numbers, flap + fold·j.
"""

from math import cos, inf, radians, sin

from alight.frames import clip

MUSCLE_ANGLE = radians(40)


class Shoulder:
    def __init__(self, lever: float, stiffness: float, muscle_limit: float = inf) -> None:
        """`lever` is l₁, from the joint to the muscles. `stiffness` is k·l₁², in N·m/rad."""
        self.flap_lever = -lever * cos(MUSCLE_ANGLE)
        self.fold_lever = lever * sin(MUSCLE_ANGLE)
        self.stiffness = stiffness
        self.muscle_limit = muscle_limit

    def spring_moment(self, angles: complex) -> complex:
        """N·k·l₁²."""
        return complex(0.5 * sin(2.0 * angles.real), sin(angles.imag)) * -self.stiffness

    def muscle_moment(self, angles: complex, first: float, second: float) -> complex:
        """G·[F₁ F₂]."""
        return complex(
            self.flap_lever * cos(angles.real) * (first + second),
            self.fold_lever * cos(angles.imag) * (first - second),
        )

    def muscle_forces(self, angles: complex, moment: complex) -> tuple[float, float]:
        """G⁻¹·moment, within the muscles' limit."""
        together = 0.5 * moment.real / (self.flap_lever * cos(angles.real))
        apart = 0.5 * moment.imag / (self.fold_lever * cos(angles.imag))
        limit = self.muscle_limit
        return clip(together + apart, -limit, limit), clip(together - apart, -limit, limit)
