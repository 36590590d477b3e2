"""A small copy of the part of a frame that holds the pad, and the pad as it would look there."""

import math
from functools import lru_cache
from typing import Self

import cv2
import numpy as np

from alight.configs.pad import FAMILIES, PadLayout
from alight.frames import Pose
from alight.perception.camera import CameraModel, Floats, Image, Points, as_points
from alight.perception.crops import halved
from alight.perception.layout import Box, sheet_box, tag_box
from alight.perception.picture import SURROUND, Light, picture_of, plane_from_ray
from alight.perception.pose import in_camera

LARGEST_VIEW, SMALLEST_VIEW = 80, 12
"""Pixels across the pad in a patch."""
LOWEST_CAMERA = 0.005
"""Metres. From the pad's own plane, or from behind it, there is no picture of it."""
SURVEY_POINTS = 21
MAP_TEXELS = 512
BLANK, BORDER = -2, -1
SOFTENING = 0.7
"""Blur that both pictures get, in pixels, so that the lens's own blur hardly matters."""


@lru_cache(maxsize=4)
def _survey(pad: PadLayout) -> Points:
    """Points all over the sheet, closest together near the landing point, where the camera comes lowest."""
    sheet = sheet_box(pad)
    spread = np.linspace(-1, 1, SURVEY_POINTS)
    spread *= np.abs(spread) * max(map(abs, sheet))
    return np.clip(spread, sheet.left, sheet.right) + 1j * np.clip(spread, sheet.bottom, sheet.top)[:, None]


@lru_cache(maxsize=4)
def _tag_map(pad: PadLayout) -> tuple[Light, Floats]:
    """What lies at each place on the sheet, as in `Patch.tag_ids` less BLANK, and `texel_from_pad`."""
    sheet, family = sheet_box(pad), FAMILIES[pad.family]
    scale = MAP_TEXELS / max(pad.size)
    ids = np.zeros((MAP_TEXELS, MAP_TEXELS), np.float32)
    bit_cells = family.total_cells if family.bits_outside else family.square_cells - 2
    for tag in pad.tags:
        for cells, value in ((family.total_cells, BORDER), (bit_cells, tag.id)):
            area = np.subtract(tag_box(tag, cells / family.square_cells), sheet[:2] * 2)
            left, bottom, right, top = (max(round(edge * scale), 0) for edge in area)
            ids[bottom:top, left:right] = value - BLANK
    return ids, np.array(
        [[scale, 0, -sheet.left * scale - 0.5], [0, scale, -sheet.bottom * scale - 0.5], [0, 0, 1]]
    )


class Patch:
    def __init__(
        self, camera: CameraModel, pad: PadLayout, image: Image, corner: complex, shrink: int
    ) -> None:
        """`image` is the part of a frame that starts at the pixel `corner`."""
        self.shrink = shrink
        self._pad, self._picture = pad, picture_of(pad)
        for _ in range(shrink.bit_length() - 1):
            image = halved(image)
        self.grey = _softened(image.astype(np.float32))
        rows, columns = self.grey.shape
        pixels = (
            (np.arange(columns) + 1j * np.arange(rows)[:, None] + 0.5 + 0.5j) * shrink + corner - 0.5 - 0.5j
        )
        self.rays = camera.undistort(pixels)
        self._ray_pairs = self.rays.astype(np.complex64)[..., None].view(np.float32)

    @classmethod
    def around(
        cls, camera: CameraModel, pad: PadLayout, image: Image, camera_from_pad: Pose, margin: float
    ) -> Self | None:
        """With a margin that is a share of the pad's size in view. None if too little of it is in view."""
        if not camera_from_pad.inverse().position[2] > LOWEST_CAMERA:
            return None
        pixels = camera.pixels_of(*in_camera(camera_from_pad, _survey(pad)))
        pixels = pixels[np.isfinite(pixels)]
        if not len(pixels):
            return None
        height, width = image.shape
        left, right = np.clip([pixels.real.min(), pixels.real.max()], 0, width).tolist()
        top, bottom = np.clip([pixels.imag.min(), pixels.imag.max()], 0, height).tolist()
        size = max(right - left, bottom - top, 1)
        shrink = 2 ** max(math.ceil(math.log2(size / LARGEST_VIEW)), 0)
        if min(right - left, bottom - top) < SMALLEST_VIEW * shrink:
            return None
        left, top, right, bottom = (
            max(int(edge), 0) for edge in Box(left, top, right, bottom).grown(margin * size)
        )
        return cls(camera, pad, image[top:bottom, left:right], complex(left, top), shrink)

    def light(self, camera_from_pad: Pose) -> Light:
        """The pad, held still."""
        pad_from_ray = plane_from_ray(camera_from_pad.inverse())
        row, column = (count // 2 for count in self.grey.shape)
        here, *neighbours = self.on_pad(
            camera_from_pad, self.rays[[row, row, row - 1], [column, column - 1, column]]
        )
        texture, texel_from_pad = self._picture.level(max(abs(point - here) for point in neighbours) + 1e-9)
        texels = cv2.perspectiveTransform(self._ray_pairs, texel_from_pad @ pad_from_ray)
        light = cv2.remap(texture, texels, None, cv2.INTER_LINEAR, borderValue=(SURROUND,))
        return np.asarray(light, np.float32)

    def tag_ids(self, camera_from_pad: Pose) -> Light:
        """At each pixel, the id of the tag whose bits lie there, or BORDER, or BLANK."""
        ids, texel_from_pad = _tag_map(self._pad)
        homography = texel_from_pad @ plane_from_ray(camera_from_pad.inverse())
        texels = cv2.perspectiveTransform(self._ray_pairs, homography)
        return np.asarray(cv2.remap(ids, texels, None, cv2.INTER_NEAREST), np.float32) + BLANK

    @staticmethod
    def on_pad(camera_from_pad: Pose, rays: Points) -> Points:
        pairs = rays.reshape(-1, 1, 1).view(np.float64)
        return as_points(cv2.perspectiveTransform(pairs, plane_from_ray(camera_from_pad.inverse()))).ravel()


def grey_of(light: Light) -> Light:
    """As a camera with a usual gamma would record it, to compare with `Patch.grey`."""
    return _softened(np.asarray(cv2.sqrt(np.abs(light)), np.float32))


def _softened(grey: Light) -> Light:
    return np.asarray(cv2.GaussianBlur(grey, (5, 5), SOFTENING), np.float32)
