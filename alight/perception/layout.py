"""Where a pad's tags lie, what it looks like in print, and from how far it can be read."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from alight.configs.calibration import Calibration
from alight.configs.pad import FAMILIES, PadLayout, PadTag
from alight.perception.camera import CameraModel, Floats, Image, Points
from alight.perception.detector import BLACK, WHITE, tag_cells

UNIT_CORNERS = np.array([-0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j])
READABLE_CELL = 2.2
"""Pixels across one cell of the smallest tag that is read anywhere in the image, through a little blur."""
ENOUGH_TAGS = 4
"""For one pose. More cost time, and add nothing that a calibration's errors would not swamp."""


class Box(NamedTuple):
    """In metres from the landing point, x right and y up."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def corners(self) -> Points:
        left, bottom, right, top = self
        return np.array([left + bottom * 1j, right + bottom * 1j, right + top * 1j, left + top * 1j])

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)


def tag_corners(tag: PadTag) -> Points:
    """x + j·y of the bottom-left, bottom-right, top-right and top-left corner, as in `Tag.corners`."""
    return complex(tag.x, tag.y) + tag.size * UNIT_CORNERS


def sheet_box(pad: PadLayout) -> Box:
    left, bottom, right, top = pad.ink_bounds
    x, y = (left + right) / 2, (bottom + top) / 2
    width, height = pad.size
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def black_boxes(pad: PadLayout) -> Iterator[Box]:
    """All the ink of a pad: each run of black cells in each row of each tag."""
    family = FAMILIES[pad.family]
    for tag in pad.tags:
        cell = tag.size / family.square_cells
        left, top = tag.x - cell * family.total_cells / 2, tag.y + cell * family.total_cells / 2
        for row, cells in enumerate(tag_cells(pad.family, tag.id)):
            changes = np.flatnonzero(np.diff(cells == BLACK, prepend=False, append=False))
            for start, end in changes.reshape(-1, 2).tolist():
                yield Box(left + start * cell, top - (row + 1) * cell, left + end * cell, top - row * cell)


def draw_pad(pad: PadLayout, pixels_per_metre: float, box: Box | None = None) -> Image:
    """The sheet as printed, or the part of its plane in `box`. A pixel's grey is the share of it left white.

    The picture's top-left corner is exactly that of the box.
    """
    return draw_boxes(black_boxes(pad), pixels_per_metre, box or sheet_box(pad))


def draw_boxes(boxes: Iterable[Box], pixels_per_metre: float, view: Box) -> Image:
    """Black boxes that do not overlap, on white."""
    width = max(1, round((view.right - view.left) * pixels_per_metre))
    height = max(1, round((view.top - view.bottom) * pixels_per_metre))
    picture = np.full((height, width), WHITE, np.uint8)
    for ink in boxes:
        columns, across = _coverage(ink.left - view.left, ink.right - view.left, pixels_per_metre, width)
        rows, down = _coverage(view.top - ink.top, view.top - ink.bottom, pixels_per_metre, height)
        patch = picture[rows, columns]
        patch -= np.minimum(patch, np.rint(np.outer(down, across * WHITE)).astype(np.uint8))
    return picture


def _coverage(start: float, end: float, scale: float, count: int) -> tuple[slice, Floats]:
    """The pixels that a span touches, and the share of each that it covers."""
    first, last = (min(max(edge, 0), count) for edge in (math.floor(start * scale), math.ceil(end * scale)))
    return slice(first, last), np.diff(np.clip(np.arange(first, last + 1), start * scale, end * scale))


def readable_range(pad: PadLayout, calibration: Calibration) -> tuple[float, float]:
    """The nearest and furthest heights from which a camera straight above the landing point reads a tag.

    At the nearest, one tag still fits in the image at any heading. If the camera can never both fit and
    resolve a tag, nearest exceeds furthest.
    """
    camera, family = CameraModel(calibration), FAMILIES[pad.family]
    view = camera.half_angles
    narrowest = math.tan(min(view.left, view.right, view.up, view.down))
    half = family.total_cells / family.square_cells / 2
    reach = min(math.hypot(abs(tag.x) + tag.size * half, abs(tag.y) + tag.size * half) for tag in pad.tags)
    largest_cell = max(tag.size for tag in pad.tags) / family.square_cells
    return reach / narrowest, largest_cell * min(calibration.fx, calibration.fy) / READABLE_CELL
