"""A camera's intrinsics, in OpenCV's conventions."""

from typing import Annotated, Literal

from alight.configs.fields import Section, setting
from alight.configs.stored import stored


class Calibration(Section):
    width: int = setting(..., "px", "Image width.", ge=16, le=8192)
    height: int = setting(..., "px", "Image height.", ge=16, le=8192)
    fx: float = setting(..., "px", "Horizontal focal length.", gt=0)
    fy: float = setting(..., "px", "Vertical focal length.", gt=0)
    cx: float = setting(..., "px", "Principal point, from the left.")
    cy: float = setting(..., "px", "Principal point, from the top.")
    model: Literal["pinhole", "fisheye"] = setting("pinhole", "", "The lens model.")
    distortion: tuple[float, ...] = setting(
        (), "", "Pinhole: k1, k2, p1, p2, k3, and k4 to k6 if rational. Fisheye: k1 to k4.", max_length=14
    )


StoredCalibration = Annotated[Calibration, stored("cameras")]
