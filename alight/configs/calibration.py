"""A camera's intrinsics, in OpenCV's conventions."""

import math
from typing import Annotated, Literal

from pydantic import AfterValidator, ValidationInfo, field_validator

from alight.configs.calibration_files import read_calibration
from alight.configs.fields import Section, setting
from alight.configs.stored import stored
from alight.errors import InputError

COEFFICIENT_COUNTS = {"pinhole": (0, 4, 5, 8, 12, 14), "fisheye": (0, 4)}
MAX_IMAGE_SIDE = 8192
SAME_SHAPE = 0.005
"""Encoders round sizes: 854×480 and 856×480 both stand for 16:9."""

MAX_PIXEL_ASPECT = 1.5
MAX_OFF_CENTRE = 0.2
FIELD_OF_VIEW_DEG = {"pinhole": (2, 160), "fisheye": (20, 360)}
MAX_TANGENTIAL = 0.1
MAGNIFICATION = (0.3, 1.5)
CHECKED_SHARE = 0.8
"""Of the way to the furthest side. Sound calibrations of wide lenses often fold in the very corners."""
RADIAL_STEPS = 50


class Calibration(Section):
    width: int = setting(..., "px", "Image width.", ge=16, le=MAX_IMAGE_SIDE)
    height: int = setting(..., "px", "Image height.", ge=16, le=MAX_IMAGE_SIDE)
    fx: float = setting(..., "px", "Horizontal focal length.", gt=0)
    fy: float = setting(..., "px", "Vertical focal length.", gt=0)
    cx: float = setting(..., "px", "Principal point, from the left.")
    cy: float = setting(..., "px", "Principal point, from the top.")
    model: Literal["pinhole", "fisheye"] = setting("pinhole", "", "The lens model.")
    distortion: tuple[float, ...] = setting(
        (), "", "Pinhole: k1, k2, p1, p2, k3, and k4 to k6 if rational. Fisheye: k1 to k4.", max_length=14
    )

    @field_validator("distortion")
    @classmethod
    def _as_many_as_opencv_takes(cls, given: tuple[float, ...], info: ValidationInfo) -> tuple[float, ...]:
        model = info.data.get("model", "pinhole")
        most = COEFFICIENT_COUNTS[model][-1]
        if any(given[most:]):
            raise ValueError(f"a {model} lens has {most} coefficients, not {len(given)}")
        count = next((count for count in COEFFICIENT_COUNTS[model] if count >= len(given)), most)
        return (given + (0.0,) * count)[:count]

    def has_shape_of(self, width: int, height: int) -> bool:
        return math.isclose(width / self.width, height / self.height, rel_tol=SAME_SHAPE)

    def rescaled(self, width: int, height: int) -> "Calibration":
        """The same lens at another resolution. Another shape is a crop that nobody described: InputError."""
        if (width, height) == (self.width, self.height):
            return self
        if not self.has_shape_of(width, height):
            cause = "is turned by 90°" if self.has_shape_of(height, width) else "has another shape"
            raise InputError(
                f"the calibration is for {self.width}×{self.height}, but the picture is {width}×{height}, "
                f"which {cause}. Calibrate the camera in the mode that you film in."
            )
        across, down = width / self.width, height / self.height
        return self.model_copy(
            update={
                "width": width,
                "height": height,
                "fx": self.fx * across,
                "fy": self.fy * down,
                # Scaling is about the image's corner, half a pixel before the first pixel's centre.
                "cx": (self.cx + 0.5) * across - 0.5,
                "cy": (self.cy + 0.5) * down - 0.5,
            }
        )

    def turned_clockwise(self) -> "Calibration":
        """The same lens, for pictures that were turned by a quarter."""
        distortion = list(self.distortion)
        if self.model == "pinhole" and distortion:
            if any(distortion[8:]):
                raise InputError(
                    "a calibration with thin-prism or tilt terms cannot be turned with the picture"
                )
            distortion[2:4] = distortion[3], -distortion[2]
        turned = {"width": self.height, "height": self.width, "fx": self.fy, "fy": self.fx}
        centre = {"cx": self.height - 1 - self.cy, "cy": self.cx}
        return self.model_copy(update=turned | centre | {"distortion": tuple(distortion)})


def require_plausible(calibration: Calibration) -> Calibration:
    """Refuses what no real camera gives, since failed calibrations do get saved and passed on."""
    fault = _geometry_fault(calibration) or _distortion_fault(calibration)
    if fault:
        raise ValueError(f"no real camera has this calibration: {fault}")
    return calibration


def _geometry_fault(camera: Calibration) -> str | None:
    if max(camera.fx / camera.fy, camera.fy / camera.fx) > MAX_PIXEL_ASPECT:
        return f"fx is {camera.fx:.4g} px and fy {camera.fy:.4g} px, though pixels are nearly square"
    if max(abs(camera.cx / camera.width - 0.5), abs(camera.cy / camera.height - 0.5)) > MAX_OFF_CENTRE:
        return (
            f"the principal point ({camera.cx:.4g}, {camera.cy:.4g}) is far from the middle of "
            f"a {camera.width}×{camera.height} image"
        )
    half = _half_extent(camera)
    field_of_view = math.degrees(2 * (half if camera.model == "fisheye" else math.atan(half)))
    narrowest, widest = FIELD_OF_VIEW_DEG[camera.model]
    if not narrowest <= field_of_view <= widest:
        return (
            f"a focal length of {camera.fx:.4g} px gives a field of view of {field_of_view:.3g}°, "
            f"where a {camera.model} lens has {narrowest}° to {widest}°"
        )
    return None


def _distortion_fault(camera: Calibration) -> str | None:
    """Walks out from the centre: the image of a ray must keep moving outward, at a believable scale."""
    fisheye = camera.model == "fisheye"
    if not fisheye and any(abs(term) > MAX_TANGENTIAL for term in camera.distortion[2:4]):
        return f"the tangential terms {camera.distortion[2:4]} would need a sensor far askew of its lens"
    edge = _half_extent(camera)
    radius = imaged = 0.0
    while imaged < CHECKED_SHARE * edge and not (fisheye and radius > math.pi / 2):
        radius += edge / RADIAL_STEPS
        magnification = _radial_magnification(camera, radius)
        if radius * magnification <= imaged:
            return f"its distortion folds the image back on itself {imaged / edge:.0%} of the way to the side"
        if not MAGNIFICATION[0] <= magnification <= MAGNIFICATION[1]:
            return (
                f"its distortion scales the image by {magnification:.2g}, {imaged / edge:.0%} of the way out"
            )
        imaged = radius * magnification
    return None


def _half_extent(camera: Calibration) -> float:
    return max(camera.width / camera.fx, camera.height / camera.fy) / 2


def _radial_magnification(camera: Calibration, radius: float) -> float:
    def series(terms: tuple[float, ...]) -> float:
        return 1 + sum(term * radius ** (2 * order) for order, term in enumerate(terms, start=1))

    terms = camera.distortion
    if camera.model == "fisheye":
        return series(terms)
    divisor = series(terms[5:8])
    return series(terms[:2] + terms[4:5]) / divisor if divisor else math.inf


StoredCalibration = Annotated[
    Calibration, stored("cameras", read_calibration), AfterValidator(require_plausible)
]
