"""Measures a tag's corners well enough to calibrate on.

The detector fits straight lines to edges that the lens has bent, which puts focal lengths out by up to 2 %.
Here each edge is traced as a parabola instead.
"""

import cv2
import numpy as np

from alight.perception.camera import Floats, Image, Points
from alight.perception.pose import NEXT, PREVIOUS

ALONG = np.linspace(0.08, 0.92, 32)
ACROSS = np.linspace(-1, 1, 25)
POWERS = np.vander(ALONG, 3, increasing=True)
WIDEST_REACH = 6.0
SMALLEST_CELL = 2.5
"""Pixels. In a smaller tag, blur from the next edge moves this one."""
ROUGHEST_EDGE = 0.04
"""In cells. An edge that is rougher than this is partly hidden, or lost in glare."""
LAST_PASSES = 3


def trace_tags(image: Image, tags: dict[int, Points], cells: int) -> dict[int, Points]:
    """Better corners, by id. A tag that is too small, too rough or at the picture's edge is left out."""
    sizes = {id: _cell_sizes(corners, cells) for id, corners in tags.items()}
    sizes = {id: cell for id, cell in sizes.items() if cell.min() >= SMALLEST_CELL}
    # Every edge ends with the same reach, so that blur moves them all alike.
    last_reach = min([WIDEST_REACH, *(cell.min() / 2 for cell in sizes.values())])
    traced = {id: _trace(image, tags[id], cell, last_reach) for id, cell in sizes.items()}
    return {id: corners for id, corners in traced.items() if corners is not None}


def _cell_sizes(corners: Points, cells: int) -> Floats:
    """Across each side."""
    sides = corners[NEXT] - corners
    return np.abs((sides[NEXT] * sides.conjugate()).imag) / np.abs(sides) / cells


def _trace(image: Image, corners: Points, cell: Floats, last_reach: float) -> Points | None:
    sides = corners[NEXT] - corners
    normals = 1j * sides / np.abs(sides)
    curves: Floats = np.zeros((4, 3))
    for reach in (np.minimum(cell / 2, WIDEST_REACH), *[np.full(4, last_reach)] * LAST_PASSES):
        bends = curves @ POWERS.T
        places = corners[:, None] + sides[:, None] * ALONG + normals[:, None] * bends
        profiles = _sample(image, places[..., None] + (normals * reach)[:, None, None] * ACROSS)
        if profiles is None:
            return None
        bends += _crossings(profiles) * reach[:, None]
        curves = np.linalg.lstsq(POWERS, bends.T)[0].T.astype(float)
    if np.any((bends - curves @ POWERS.T).std(axis=1) > ROUGHEST_EDGE * cell + 0.1):
        return None
    at_start, at_end = curves[:, 0], curves.sum(axis=1)
    before = normals[PREVIOUS]
    return (
        corners + 1j * (at_start * before - at_end[PREVIOUS] * normals) / (before.conjugate() * normals).imag
    )


def outward(corners: Points) -> Points:
    """How the corners of tags (…, 4) move when every edge moves out by a pixel, up to one common sign."""
    sides = corners[..., NEXT] - corners
    along = sides / np.abs(sides)
    before = along[..., PREVIOUS]
    return (before - along) / np.abs((along.conjugate() * before).imag)


def _sample(image: Image, points: Points) -> Floats | None:
    columns, rows = (part.reshape(-1, len(ACROSS)).astype(np.float32) for part in (points.real, points.imag))
    if (
        min(columns.min(), rows.min()) < 0
        or columns.max() > image.shape[1] - 1
        or rows.max() > len(image) - 1
    ):
        return None
    return cv2.remap(image, columns, rows, cv2.INTER_LINEAR).reshape(points.shape).astype(np.float64)


def _crossings(profiles: Floats) -> Floats:
    """Where each profile passes its middle grey, from -1 to 1. Only the steep middle half has a say."""
    first, last = profiles[..., :1], profiles[..., -1:]
    contrast = np.where(last == first, 1.0, last - first)
    risen = np.clip(2 * (profiles - first) / contrast - 0.5, 0, 1)
    return 1 - np.asarray(np.trapezoid(risen, ACROSS))
