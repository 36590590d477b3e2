"""Reading tags in small parts of a frame, each at the scale that suits the detector."""

from typing import NamedTuple

import cv2
import numpy as np

from alight.perception.camera import Image
from alight.perception.detector import Detection, Detector

SMALL_CELL, LARGE_CELL = 2.4, 5.2
"""Pixels across a tag's cell. Below the first a crop is enlarged; above the second it is halved."""
CONTRAST_SHARE = 0.25
"""Of a crop's whole range of grey. Fainter edges are texture or noise."""
OUTLINE_PER_EDGE = 5
"""Points of outline for each pixel of a tag's edge. A tag has 7 to 12, and most groups of bits have fewer."""


class Crop(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    cell: float
    """Pixels across one cell of the tag that is expected here."""

    def moved(self, shift: complex, margin: float) -> "Crop":
        left, top, right, bottom, cell = self
        x, y = shift.real, shift.imag
        return Crop(left + x - margin, top + y - margin, right + x + margin, bottom + y + margin, cell)


def halved(image: Image) -> Image:
    even = image[: image.shape[0] & ~1, : image.shape[1] & ~1]
    return np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)


def read_crop(detector: Detector, image: Image, crop: Crop) -> list[Detection]:
    """The tags in a crop, with their corners in the whole image."""
    left, top = max(int(crop.left), 0), max(int(crop.top), 0)
    part = image[top : max(int(crop.bottom) + 2, 0), left : max(int(crop.right) + 2, 0)]
    if min(part.shape) < 2 * crop.cell + 2:
        return []
    scale = 1.0
    while crop.cell > LARGE_CELL * scale:
        part, scale = halved(part), scale * 2
    if crop.cell < SMALL_CELL:
        part, scale = np.asarray(cv2.resize(part, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)), 0.5
    origin = complex(left, top) + (scale - 1) * (0.5 + 0.5j)
    darkest, lightest, _, _ = cv2.minMaxLoc(part)
    shortest = OUTLINE_PER_EDGE * detector.square_cells * crop.cell / scale
    tags = detector.detect(part, int(CONTRAST_SHARE * (lightest - darkest)), int(shortest))
    return [Detection(tag.id, tag.corners * scale + origin) for tag in tags]
