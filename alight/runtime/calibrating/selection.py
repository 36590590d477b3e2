"""Picks the views that differ most from each other, and says how much of the picture they cover."""

from collections.abc import Sequence

import cv2
import numpy as np

from alight.perception.camera import Floats, as_pairs
from alight.runtime.calibrating.targets import View, homography

MOST_VIEWS = 40
SAME_VIEW = 0.04
"""Views nearer than this in place, size and slant repeat each other's errors, and would flatter the fit."""
COVERAGE_GRID = 64


def varied(views: Sequence[View], size: tuple[int, int]) -> list[View]:
    """Starts from the view with the most points, and keeps adding the one least like those already taken."""
    traits = np.array([_traits(view, size) for view in views])
    chosen = [max(range(len(views)), key=lambda index: len(views[index].pixels))]
    novelty = np.full(len(views), np.inf)
    while len(chosen) < MOST_VIEWS:
        novelty = np.minimum(novelty, np.linalg.norm(traits - traits[chosen[-1]], axis=1))
        if novelty.max() < SAME_VIEW:
            break
        chosen.append(int(novelty.argmax()))
    return [views[index] for index in sorted(chosen)]


def _traits(view: View, size: tuple[int, int]) -> Floats:
    """Place, size and slant. The slant is how quickly the target recedes, across and down the picture."""
    pixels = (view.pixels - view.pixels.mean()) / max(size)
    target_from_image, _ = homography(pixels, view.on_target)
    place = view.pixels.mean() / max(size)
    slant = (0, 0) if target_from_image is None else np.tanh(target_from_image[2, :2]) / 2
    return np.array([place.real, place.imag, 2 * pixels.std(), *slant])


def covered(views: Sequence[View], size: tuple[int, int]) -> Floats:
    """A grid over the picture: 1 where some view's target lay, else 0."""
    grid = np.zeros((COVERAGE_GRID, COVERAGE_GRID), np.uint8)
    for view in views:
        cells = (as_pairs(view.pixels) / size * COVERAGE_GRID).astype(np.int32)
        cv2.fillConvexPoly(grid, cv2.convexHull(cells), 1)
    return grid.astype(np.float64)
