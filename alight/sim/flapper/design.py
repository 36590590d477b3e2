"""The vehicle's data sheet, and the four numbers that shape a wingbeat.

Sizes are those of the Flappy hummingbird robot (Fei, Tu, Yang, Zhang and Deng, ICRA 2019).
"""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

from alight.frames import GRAVITY, Vec3

MASS = 0.0125
INERTIA: Vec3 = (7.5e-6, 7.5e-6, 5.0e-6)
"""Its torso and wings, with 0.6 g of legs and a 1 g camera on its head."""
WEIGHT = MASS * GRAVITY
FEET_APART = 0.07
GEAR_HEIGHT = 0.05

BEAT_RATE = math.tau * 34.0
WING_LENGTH = 0.070
WING_AREA = WING_LENGTH * 0.0212
AREA_RADIUS = 0.0373
"""The wing's second moment of area puts its mean squared speed this far from the shoulder."""
PRESSURE_RADIUS = 0.0507
SHOULDER_OUT = 0.014
SHOULDER_UP = 0.019

AIR_DENSITY = 1.2
FORCE_PER_SPEED_SQUARED = 0.5 * AIR_DENSITY * WING_AREA
PEAK_LIFT, MEAN_DRAG, DRAG_SWING = 1.8, 1.95, 1.5
"""C_L = 1.8·sin 2α and C_D = 1.95 − 1.5·cos 2α."""

HOVER_AMPLITUDE = math.sqrt(WEIGHT / (FORCE_PER_SPEED_SQUARED * PEAK_LIFT)) / (AREA_RADIUS * BEAT_RATE)
STROKE_LAG = 0.004


class Stroke(NamedTuple):
    """flap = bias + (amplitude ± split)·cos ωt and fold = ±twist·(amplitude ± split)·cos ωt, left +."""

    amplitude: float = 0.0
    split: float = 0.0
    """Rolls."""
    bias: float = 0.0
    """Pitches."""
    twist: float = 0.0
    """Yaws, by tilting the two stroke planes opposite ways."""

    def toward(self, wanted: "Stroke", dt: float) -> "Stroke":
        share = 1.0 - math.exp(-dt / STROKE_LAG)
        return Stroke(*[now + share * (aim - now) for now, aim in zip(self, wanted, strict=True)])


class Wings(ABC):
    """The pair of wings, as the body feels them."""

    stroke: Stroke | None = None
    """What the flight controller asks for. None: the muscles are limp."""

    @abstractmethod
    def load(self, airspeed: Vec3, rates: Vec3, dt: float) -> tuple[Vec3, Vec3]:
        """The mean force and moment over `dt`. All four vectors are in the body frame."""
