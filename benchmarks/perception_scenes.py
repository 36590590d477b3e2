"""Camera paths over a pad, for the perception benchmark and for the tests."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from alight.configs.calibration import Calibration
from alight.configs.settings import Settings
from alight.frames import (
    BODY_FROM_DOWNWARD_CAMERA,
    Pose,
    conjugate,
    from_euler,
    multiply,
    norm,
    to_rotation_vector,
)
from alight.messages import PadFix
from alight.perception.camera import CameraModel, Image
from alight.sim.exposure import Exposure, Imaging

PAD, VGA = Settings().pad, Settings().camera.calibration
FRAME_RATE = 30
DECK_HEIGHT = 0.5
LONG_EXPOSURE = Imaging(exposure_time=0.015)
COVER_GREY = 90
STRIPES = {
    "one board": [(-1 / 6, 1 / 6)],
    "three bars across every large tag": [(-0.32, -0.18), (-0.027, 0.027), (0.18, 0.32)],
}
"""From x to x, over the whole height of the 1 m pad. Each set covers a third of it."""


def camera_of(width: int, height: int) -> Calibration:
    """The simulator's lens on another sensor."""
    focal = VGA.fx * width / VGA.width
    size = {"width": width, "height": height, "cx": (width - 1) / 2, "cy": (height - 1) / 2}
    return VGA.model_copy(update={**size, "fx": focal, "fy": focal})


def view(height: float, east=0.0, north=0.0, roll=0.0, pitch=0.0, pad_yaw=0.0, **motion) -> Exposure:
    """From so high above the deck. With no turn, the top of the image is east."""
    looking = multiply(from_euler(roll, pitch, 0.0), BODY_FROM_DOWNWARD_CAMERA)
    world_from_pad = Pose((0.0, 0.0, DECK_HEIGHT), from_euler(0.0, 0.0, pad_yaw))
    return Exposure(Pose((east, north, DECK_HEIGHT + height), looking), world_from_pad, **motion)


def hover(heights: list[float], seed: int, wander: float = 0.2) -> Iterator[Exposure]:
    """One frame at each height, from a camera that rocks by 9° and wanders by a share of its height."""
    east, north, roll, pitch, pad_yaw = np.random.default_rng(seed).uniform(0, math.tau, 5).tolist()
    for index, height in enumerate(heights):
        time = index / FRAME_RATE
        place = wander * height * math.sin(2 * time + east), wander * height * math.sin(1.5 * time + north)
        yield view(
            height, *place, 0.15 * math.sin(4 * time + roll), 0.15 * math.sin(3 * time + pitch), pad_yaw
        )


def swung(exposure: Exposure, streak: float, bearing: float) -> Exposure:
    """Turning fast enough to blur the middle of a long VGA exposure by so many pixels."""
    rate = streak / VGA.fx / LONG_EXPOSURE.exposure_time
    return replace(exposure, angular_velocity=(rate * math.cos(bearing), rate * math.sin(bearing), 0.0))


def true_pose(exposure: Exposure) -> Pose:
    return exposure.camera_at(0.0).inverse() @ exposure.world_from_pad


def covered(image: Image, exposure: Exposure, stripes: list[tuple[float, float]]) -> Image:
    camera, pose, along = CameraModel(VGA), true_pose(exposure), np.linspace(-0.5, 0.5, 30)
    for left, right in stripes:
        outline = [pose.apply((x, y, 0.0)) for x, ys in ((left, along), (right, -along)) for y in ys]
        pixels = camera.project(outline)
        cv2.fillPoly(image, [np.rint(pixels[np.isfinite(pixels[:, 0])]).astype(np.int32)], (COVER_GREY,))
    return image


def errors(fix: PadFix, exposure: Exposure) -> np.ndarray:
    """Across, range, tilt and yaw, as in `sigmas`."""
    truth, seen = true_pose(exposure), fix.camera_from_pad
    miss, sight = np.subtract(seen.position, truth.position), np.divide(truth.position, norm(truth.position))
    roll, pitch, yaw = to_rotation_vector(multiply(conjugate(truth.rotation), seen.rotation))
    across = np.linalg.norm(miss - (miss @ sight) * sight)
    return np.abs([across / math.sqrt(2), miss @ sight, math.hypot(roll, pitch) / math.sqrt(2), yaw])


def sigmas(fix: PadFix) -> np.ndarray:
    return np.array([fix.across_sigma, fix.range_sigma, fix.tilt_sigma, fix.yaw_sigma])


def relative_miss(fix: PadFix, exposure: Exposure) -> float:
    """The position's error as a share of the range."""
    truth = true_pose(exposure).position
    return math.dist(fix.camera_from_pad.position, truth) / norm(truth)
