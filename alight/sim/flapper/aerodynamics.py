"""The quasi-steady force on one wing, which pitches to 45° against its own path on each half-stroke."""

from math import cos, sin

from alight.frames import Vec3
from alight.sim.flapper.design import (
    AREA_RADIUS,
    DRAG_SWING,
    FORCE_PER_SPEED_SQUARED,
    MEAN_DRAG,
    PEAK_LIFT,
    PRESSURE_RADIUS,
    SHOULDER_OUT,
    SHOULDER_UP,
)

Load = tuple[float, float, float, float, float, float]
"""A force, then its moment about the centre of mass."""


def blade_force(own: complex, carried: complex, drag_scale: float) -> complex:
    """Lift and drag, from the wing's own velocity and that of the body through the air.

    All are in the plane across the span, forward + upward·j. With the flow at γ to the wing's path the angle
    of attack is 45° − γ, so sin 2α = cos 2γ and cos 2α = sin 2γ: the parts of the squared direction of flow.
    """
    flow = own + carried
    speed = abs(flow)
    if not speed:
        return 0j
    relative = flow / own if own else flow
    doubled = relative / relative.conjugate()
    heading = 1.0 if own.real >= 0.0 else -1.0
    drag = drag_scale * (MEAN_DRAG - DRAG_SWING * heading * doubled.imag)
    return flow * complex(-drag, heading * PEAK_LIFT * doubled.real) * (FORCE_PER_SPEED_SQUARED * speed)


def left_wing_load(
    angles: complex, rates: complex, airspeed: Vec3, body_rates: Vec3, drag_scale: float
) -> tuple[complex, Load]:
    """The air's moment about the shoulder, and the load on the body. The right wing is the mirror image."""
    sin_flap, cos_flap = sin(angles.real), cos(angles.real)
    sin_fold, cos_fold = sin(angles.imag), cos(angles.imag)
    span_x, span_y = sin_flap * cos_fold, cos_flap * cos_fold
    up_x, up_y = -sin_flap * sin_fold, -cos_flap * sin_fold

    x, y, z = AREA_RADIUS * span_x, SHOULDER_OUT + AREA_RADIUS * span_y, SHOULDER_UP + AREA_RADIUS * sin_fold
    (u, v, w), (p, q, r) = airspeed, body_rates
    u, v, w = u + q * z - r * y, v + r * x - p * z, w + p * y - q * x
    force = blade_force(
        complex(AREA_RADIUS * cos_fold * rates.real, AREA_RADIUS * rates.imag),
        complex(u * cos_flap - v * sin_flap, u * up_x + v * up_y + w * cos_fold),
        drag_scale,
    )

    forward, upward = force.real, force.imag
    fx, fy, fz = forward * cos_flap + upward * up_x, upward * up_y - forward * sin_flap, upward * cos_fold
    x, y = PRESSURE_RADIUS * span_x, SHOULDER_OUT + PRESSURE_RADIUS * span_y
    z = SHOULDER_UP + PRESSURE_RADIUS * sin_fold
    at_shoulder = complex(PRESSURE_RADIUS * cos_fold * forward, PRESSURE_RADIUS * upward)
    return at_shoulder, (fx, fy, fz, y * fz - z * fy, z * fx - x * fz, x * fy - y * fx)
