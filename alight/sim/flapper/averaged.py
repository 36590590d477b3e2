"""The wings' load averaged over a beat, for quick runs, and its inverse, for the flight controller.

The coefficients are the slopes of the beating wings' mean load at hover.
"""

import math

from alight.frames import ZERO, Vec3, clip
from alight.sim.flapper.design import HOVER_AMPLITUDE, SHOULDER_UP, WEIGHT, Stroke, Wings

ROLL_PER_SPLIT, PITCH_PER_BIAS, YAW_PER_TWIST = 0.0115, -0.0054, 0.0083
DRAG: Vec3 = (0.0266, 0.0124, 0.0196)
"""N for each m/s of the point between the shoulders through the air."""
DAMPING: Vec3 = (4.9e-5, 1.2e-5, 1.18e-4)
FORWARD_LIFT, SIDEWAYS_LIFT = 0.0018, 0.0014
"""N for each (m/s)² of airspeed."""

MAX_AMPLITUDE = math.radians(72)
MAX_SPLIT = math.radians(8)
MAX_BIAS = math.radians(15)
MAX_TWIST = 0.2
MAX_FLAP = math.radians(83)
"""The muscles lose all leverage at 90°."""


def stroke_for(lift: float, moment: Vec3) -> Stroke:
    """`lift` is a share of the nominal weight. Near the end of the wings' travel, attitude comes first."""
    split = clip(moment[0] / ROLL_PER_SPLIT, -MAX_SPLIT, MAX_SPLIT)
    bias = clip(moment[1] / PITCH_PER_BIAS, -MAX_BIAS, MAX_BIAS)
    twist = clip(moment[2] / YAW_PER_TWIST, -MAX_TWIST, MAX_TWIST)
    room = min(MAX_AMPLITUDE, MAX_FLAP - abs(split) - abs(bias))
    amplitude = min(HOVER_AMPLITUDE * math.sqrt(max(lift, 0.0)), room)
    return Stroke(amplitude, clip(split, -amplitude, amplitude), bias, twist)


def moment_of(stroke: Stroke) -> Vec3:
    """In a hover."""
    return ROLL_PER_SPLIT * stroke.split, PITCH_PER_BIAS * stroke.bias, YAW_PER_TWIST * stroke.twist


class AveragedWings(Wings):
    def __init__(self, drag_scale: float) -> None:
        self.drag_scale = drag_scale
        self._shape = Stroke()

    def load(self, airspeed: Vec3, rates: Vec3, dt: float) -> tuple[Vec3, Vec3]:
        self._shape = self._shape.toward(self.stroke or Stroke(), dt)
        if self.stroke is None:
            return ZERO, ZERO
        vigour = self._shape.amplitude / HOVER_AMPLITUDE
        lift, resistance = vigour**2, vigour * self.drag_scale
        (u, v, w), (p, q, r), (roll, pitch, yaw) = airspeed, rates, moment_of(self._shape)
        fx = -resistance * DRAG[0] * (u + q * SHOULDER_UP)
        fy = -resistance * DRAG[1] * (v - p * SHOULDER_UP)
        fz = -resistance * DRAG[2] * w + lift * WEIGHT + FORWARD_LIFT * u * u + SIDEWAYS_LIFT * v * v
        return (fx, fy, fz), (
            vigour * roll - SHOULDER_UP * fy - resistance * DAMPING[0] * p,
            lift * pitch + SHOULDER_UP * fx - resistance * DAMPING[1] * q,
            lift * yaw - resistance * DAMPING[2] * r,
        )
