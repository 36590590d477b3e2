"""Where a pad's tags lie, what it looks like in print, and from how far it can be read."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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


def tag_box(tag: PadTag, scale: float) -> Box:
    """The tag's black square, enlarged about its centre."""
    return Box(tag.x, tag.y, tag.x, tag.y).grown(tag.size * scale / 2)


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
    view, family = box or sheet_box(pad), FAMILIES[pad.family]
    picture = _blank(view, pixels_per_metre)
    for tag in pad.tags:
        area = tag_box(tag, family.total_cells / family.square_cells)
        _print(picture, view, pixels_per_metre, area, tag_cells(pad.family, tag.id) == BLACK)
    return picture


def draw_box(black: Box, pixels_per_metre: float, view: Box) -> Image:
    picture = _blank(view, pixels_per_metre)
    _print(picture, view, pixels_per_metre, black, np.ones((1, 1), bool))
    return picture


def _blank(view: Box, scale: float) -> Image:
    height, width = (max(1, round(edge * scale)) for edge in (view.top - view.bottom, view.right - view.left))
    return np.full((height, width), WHITE, np.uint8)


def _print(picture: Image, view: Box, scale: float, area: Box, inked: NDArray[np.bool_]) -> None:
    """Darkens a picture of `view` by a square grid of cells that fills `area`."""
    steps = np.arange(len(inked) + 1) / len(inked)
    rows, down = _coverage((view.top - area.top + steps * (area.top - area.bottom)) * scale, picture.shape[0])
    columns, across = _coverage(
        (area.left - view.left + steps * (area.right - area.left)) * scale, picture.shape[1]
    )
    ink = (down.T @ inked * WHITE) @ across + 0.5
    picture[rows, columns] -= np.minimum(picture[rows, columns], ink.astype(np.uint8))


def _coverage(edges: Floats, count: int) -> tuple[slice, NDArray[np.float32]]:
    """The pixels that a row of cells touches, and the share of each that each cell covers."""
    first, last = (min(max(edge, 0), count) for edge in (math.floor(edges[0]), math.ceil(edges[-1])))
    shares = np.diff(np.clip(np.arange(first, last + 1), edges[:-1, None], edges[1:, None]))
    return slice(first, last), shares.astype(np.float32)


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
