"""MAVLink's north-east-down world and forward-right-down body. Each conversion is its own inverse."""

import math

from alight.frames import Quaternion, Vec3, multiply

_ENU_FROM_NED: Quaternion = (0.0, math.sqrt(0.5), math.sqrt(0.5), 0.0)
_FRD_FROM_FLU: Quaternion = (0.0, 1.0, 0.0, 0.0)

SENSOR_AXES: dict[int, Vec3] = {
    **{eighth: (math.cos(eighth * math.pi / 4), -math.sin(eighth * math.pi / 4), 0.0) for eighth in range(8)},
    24: (0.0, 0.0, 1.0),
    25: (0.0, 0.0, -1.0),
}
"""DISTANCE_SENSOR's orientations as the autopilots use them, clockwise from the nose, in our body frame."""


def swap_world(vector: Vec3) -> Vec3:
    return (vector[1], vector[0], -vector[2])


def swap_body(vector: Vec3) -> Vec3:
    return (vector[0], -vector[1], -vector[2])


def swap_attitude(world_from_body: Quaternion) -> Quaternion:
    return multiply(multiply(_ENU_FROM_NED, world_from_body), _FRD_FROM_FLU)


def sensor_orientation(axis: Vec3) -> int:
    """The orientation code nearest to a direction in the body frame."""
    return min(SENSOR_AXES, key=lambda code: math.dist(SENSOR_AXES[code], axis))
