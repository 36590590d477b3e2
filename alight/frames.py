"""The geometry that everyone shares.

The world is east-north-up, the body forward-left-up, the camera right-down-forward as in OpenCV, and the pad
right-up-out as printed. Quaternions are scalar first. A transform `a_from_b` takes coordinates in b to a.

Vectors are plain tuples, which are several times faster than NumPy arrays at this size. A horizontal vector
is a complex number, east + north·j, so that turning one is a multiplication.
"""

import math
from dataclasses import dataclass

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

GRAVITY = 9.80665
ZERO: Vec3 = (0.0, 0.0, 0.0)
UP: Vec3 = (0.0, 0.0, 1.0)
IDENTITY: Quaternion = (1.0, 0.0, 0.0, 0.0)


def clip(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def wrap_angle(angle: float) -> float:
    return math.remainder(angle, math.tau)


def horizontal(vector: Vec3) -> complex:
    return complex(vector[0], vector[1])


def spatial(vector: complex, up: float = 0.0) -> Vec3:
    return (vector.real, vector.imag, up)


def direction(angle: float) -> complex:
    """The horizontal unit vector at `angle` anticlockwise from east."""
    return complex(math.cos(angle), math.sin(angle))


def along(vector: complex, unit: complex) -> float:
    return vector.real * unit.real + vector.imag * unit.imag


def shorten(vector: complex, limit: float) -> complex:
    length = abs(vector)
    return vector if length <= limit else vector * (limit / length)


def add(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def subtract(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def scale(vector: Vec3, factor: float) -> Vec3:
    return (vector[0] * factor, vector[1] * factor, vector[2] * factor)


def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec3, b: Vec3) -> Vec3:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def norm(vector: Vec3) -> float:
    return math.hypot(*vector)


def lerp(a: Vec3, b: Vec3, share: float) -> Vec3:
    return (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share)


def multiply(a_from_b: Quaternion, b_from_c: Quaternion) -> Quaternion:
    aw, ax, ay, az = a_from_b
    bw, bx, by, bz = b_from_c
    return (
        aw * bw - ax * bx - ay * by - az * bz,
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
    )


def conjugate(rotation: Quaternion) -> Quaternion:
    return (rotation[0], -rotation[1], -rotation[2], -rotation[3])


def normalised(rotation: Quaternion) -> Quaternion:
    w, x, y, z = rotation
    length = math.hypot(w, x, y, z)
    return (w / length, x / length, y / length, z / length)


def rotate(a_from_b: Quaternion, in_b: Vec3) -> Vec3:
    w, x, y, z = a_from_b
    vx, vy, vz = in_b
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    return (vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx)


def blend(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    """Interpolates between two nearby rotations, the short way round."""
    keep = 1 - share
    if a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0:
        share = -share
    return normalised(
        (
            a[0] * keep + b[0] * share,
            a[1] * keep + b[1] * share,
            a[2] * keep + b[2] * share,
            a[3] * keep + b[3] * share,
        )
    )


def from_euler(roll: float, pitch: float, yaw: float) -> Quaternion:
    """Yaw about z, then pitch about the new y (positive is nose down), then roll about the new x."""
    cr, sr = math.cos(roll / 2), math.sin(roll / 2)
    cp, sp = math.cos(pitch / 2), math.sin(pitch / 2)
    cy, sy = math.cos(yaw / 2), math.sin(yaw / 2)
    return (
        cr * cp * cy + sr * sp * sy,
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
    )


def yaw_of(rotation: Quaternion) -> float:
    w, x, y, z = rotation
    return math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))


def to_euler(rotation: Quaternion) -> Vec3:
    w, x, y, z = rotation
    roll = math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    return (roll, math.asin(clip(2 * (w * y - z * x), -1.0, 1.0)), yaw_of(rotation))


def from_rotation_vector(vector: Vec3) -> Quaternion:
    angle = math.hypot(*vector)
    factor = math.sin(angle / 2) / angle if angle else 0.5
    return (math.cos(angle / 2), vector[0] * factor, vector[1] * factor, vector[2] * factor)


def to_rotation_vector(rotation: Quaternion) -> Vec3:
    w, x, y, z = rotation
    sine = math.hypot(x, y, z)
    factor = math.copysign(2 * math.atan2(sine, abs(w)) / sine, w) if sine else 0.0
    return (x * factor, y * factor, z * factor)


def to_matrix(rotation: Quaternion) -> tuple[Vec3, Vec3, Vec3]:
    """The rotation matrix, by rows."""
    w, x, y, z = rotation
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
        (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
        (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
    )


@dataclass(frozen=True, slots=True)
class Pose:
    """A rigid transform `a_from_b`: the origin and axes of b, in a."""

    position: Vec3 = ZERO
    rotation: Quaternion = IDENTITY

    def __matmul__(self, b_from_c: "Pose") -> "Pose":
        return Pose(self.apply(b_from_c.position), multiply(self.rotation, b_from_c.rotation))

    def apply(self, point_in_b: Vec3) -> Vec3:
        return add(self.position, rotate(self.rotation, point_in_b))

    def inverse(self) -> "Pose":
        b_from_a = conjugate(self.rotation)
        return Pose(rotate(b_from_a, scale(self.position, -1.0)), b_from_a)


BODY_FROM_DOWNWARD_CAMERA: Quaternion = (0.0, math.sqrt(0.5), -math.sqrt(0.5), 0.0)
"""A camera that looks straight down, with the top of its image toward the nose."""
