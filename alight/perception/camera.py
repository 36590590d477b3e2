"""The lens: from directions in the camera frame to pixels, and back.

Points in a plane are complex numbers here. A `ray` is x/z + j·y/z, and a `pixel` is column + j·row.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from alight.configs.calibration import Calibration
from alight.errors import InputError
from alight.frames import Vec2, Vec3

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]
Image = NDArray[np.uint8]
Planar = TypeVar("Planar", complex, Points)

WIDEST_ANGLE = math.radians(88)
TRUSTED_IMAGE_RADII = 3.0
RADIAL_SAMPLES = 4096
DECENTRING_PASSES = 5


def as_pairs(points: Points) -> Floats:
    return np.ascontiguousarray(points)[..., None].view(np.float64)


def as_points(pairs: ArrayLike) -> Points:
    return np.ascontiguousarray(pairs, np.float64).view(np.complex128)[..., 0]


@dataclass(frozen=True, slots=True)
class HalfAngles:
    """From the optical axis to the middle of each edge of the image."""

    left: float
    right: float
    up: float
    down: float


class CameraModel:
    """OpenCV's pinhole, rational and fisheye models.

    A lens polynomial turns back on itself beyond the field that it was fitted to. Directions past that turn
    have no pixel, so that nothing far off the axis is folded into the image.
    """

    def __init__(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self.width, self.height = calibration.width, calibration.height
        self.focal_length = math.sqrt(calibration.fx * calibration.fy)
        self._centre = complex(calibration.cx, calibration.cy)
        self._fx, self._fy = calibration.fx, calibration.fy
        self._fisheye = calibration.model == "fisheye"
        terms = (*calibration.distortion, *[0.0] * 14)
        if any(terms[12:]):
            raise InputError("Calibrations with a tilted sensor (14 coefficients) are not supported.")
        self._numerator = terms[:4] if self._fisheye else (terms[0], terms[1], terms[4], 0.0)
        self._denominator = terms[5:8] if any(terms[5:8]) else None
        decentring = (complex(terms[3], terms[2]), complex(terms[8], terms[10]), complex(terms[9], terms[11]))
        self._decentring = decentring if any(decentring) and not self._fisheye else None
        self._tabulate()

    def project_point(self, point: Vec3) -> Vec2 | None:
        """The pixel, in the image or not. None behind the camera, or too far off the axis for the model."""
        x, y, z = point
        if z <= 0 or math.hypot(x, y) > self.widest_ray * z:
            return None
        pixel = self.distort(complex(x / z, y / z))
        return pixel.real, pixel.imag

    def project(self, points: ArrayLike) -> Floats:
        """Pixels (…, 2) of points (…, 3). NaN where `project_point` gives None."""
        spatial = np.asarray(points, np.float64)
        return as_pairs(self.pixels_of(as_points(spatial[..., :2]), spatial[..., 2]))

    def unproject(self, pixels: ArrayLike) -> Floats:
        """The points (…, 3) at a depth of 1 that pixels (…, 2) look at."""
        rays = self.undistort(as_points(pixels))
        return np.stack([rays.real, rays.imag, np.ones(rays.shape)], axis=-1)

    def contains(self, pixel: Vec2, margin: float = 0.0) -> bool:
        inset = margin - 0.5
        return inset <= pixel[0] <= self.width - 1 - inset and inset <= pixel[1] <= self.height - 1 - inset

    @cached_property
    def half_angles(self) -> HalfAngles:
        column, row = self._centre.real, self._centre.imag
        edges = [(-0.5, row), (self.width - 0.5, row), (column, -0.5), (column, self.height - 0.5)]
        left, right, up, down = self.undistort(as_points(edges))
        return HalfAngles(*map(math.atan, (-left.real, right.real, -up.imag, down.imag)))

    def pixels_of(self, across: Points, depth: Floats) -> Points:
        """`project`, for points given as x + j·y and z."""
        seen = np.abs(across) < self.widest_ray * depth
        if seen.all():
            return self.distort(across / depth)
        rays = np.divide(across, depth, out=np.zeros_like(across), where=seen)
        return np.where(seen, self.distort(rays), complex(math.nan, math.nan))

    def distort(self, rays: Planar) -> Planar:
        """The pixels of rays that are known to be no wider than `widest_ray`."""
        squared = rays.real * rays.real + rays.imag * rays.imag
        bent = rays * self._radial_gain(squared)
        if self._decentring:
            bent = bent + self._decentring_shift(rays, squared)
        return bent * self._fx + bent.imag * (1j * (self._fy - self._fx)) + self._centre

    def undistort(self, pixels: Points) -> Points:
        offsets = pixels - self._centre
        bent = offsets.real / self._fx + offsets.imag * (1j / self._fy)
        rays = self._straighten(bent)
        for _ in range(DECENTRING_PASSES if self._decentring else 0):
            rays = self._straighten(bent - self._decentring_shift(rays, np.abs(rays) ** 2))
        return rays

    def _straighten(self, bent: Points) -> Points:
        return bent / np.interp(np.abs(bent), self._bent_radii, self._gains)

    def _radial_gain(self, squared: Any) -> Any:
        k1, k2, k3, k4 = self._numerator
        if self._fisheye:
            radius = (squared + 1e-18) ** 0.5
            angle = math.atan(radius) if isinstance(radius, float) else np.arctan(radius)
            squared = angle * angle
            return angle / radius * (1 + squared * (k1 + squared * (k2 + squared * (k3 + squared * k4))))
        gain = 1 + squared * (k1 + squared * (k2 + squared * k3))
        if self._denominator:
            k4, k5, k6 = self._denominator
            return gain / (1 + squared * (k4 + squared * (k5 + squared * k6)))
        return gain

    def _decentring_shift(self, rays: Any, squared: Any) -> Any:
        assert self._decentring
        tangential, prism, second_prism = self._decentring
        return (2 * tangential + prism + second_prism * squared) * squared + tangential.conjugate() * rays**2

    def _tabulate(self) -> None:
        """Samples the radial curve for as long as it rises, to invert it and to know where it ends."""
        radii = np.tan(np.linspace(0, WIDEST_ANGLE, RADIAL_SAMPLES))
        gains = self._radial_gain(radii**2)
        bent = radii * gains
        image_radius = math.hypot(self.width / self._fx, self.height / self._fy) / 2
        sound = (np.diff(bent) > 0) & (bent[1:] < TRUSTED_IMAGE_RADII * image_radius)
        count = len(radii) if sound.all() else int(np.argmin(sound)) + 1
        self._bent_radii, self._gains = bent[:count], gains[:count]
        self.widest_ray = float(radii[count - 1])
