"""The flat targets that a camera can be calibrated on. Each finds its own points in a picture."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Protocol

import cv2
import numpy as np

from alight.configs.pad import FAMILIES, PadLayout
from alight.errors import InputError
from alight.perception.camera import Image, Points, as_pairs, as_points
from alight.perception.detector import detector_for
from alight.perception.layout import tag_corners
from alight.runtime.calibrating.tag_edges import trace_tags

FEWEST_POINTS = 12
BOARD_SIDES = (3, 50)
SEARCH_SIDE = 1280
CHESSBOARD_SEARCH = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
WINDOW_SHARE = 0.25
"""Of the distance between corners: a window that holds only the two edges that cross in it."""
SETTLED = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 30, 0.005)
DICTIONARIES = ("4X4_1000", "5X5_1000", "6X6_1000", "7X7_1000", "APRILTAG_36h11", "ARUCO_ORIGINAL")
FEWEST_MARKERS = 8
MARKER_MISFIT = 0.2
"""In squares. A lens bends the right board less than this, and a wrong guess is out by whole squares."""


@dataclass(frozen=True, slots=True, eq=False)
class View:
    on_target: Points
    pixels: Points
    tag_corners: bool = False
    """The points come in fours, the corners of one tag after another."""
    motion: Points | complex = 0j
    """In a video, how far each point moves by the next frame."""

    def moving_to(self, image: Image, following: Image) -> "View":
        start = as_pairs(self.pixels).astype(np.float32)
        end, followed, _ = cv2.calcOpticalFlowPyrLK(image, following, start, start.copy())
        return replace(self, motion=as_points(end - start) * followed.ravel())


class Target(Protocol):
    description: str

    def find(self, image: Image) -> View | None: ...


def homography(source: Points, image: Points) -> tuple[Any, float]:
    """The map from one plane to the other, and how far it misses. Infinite if the points lie in a line."""
    matrix, _ = cv2.findHomography(as_pairs(source), as_pairs(image))
    if matrix is None:
        return None, math.inf
    return matrix, math.sqrt(np.mean(np.abs(mapped(matrix, source) - image) ** 2))


def mapped(matrix: Any, points: Points) -> Points:
    return as_points(cv2.perspectiveTransform(as_pairs(points)[None], matrix)[0])


class PadTarget:
    def __init__(self, pads: Sequence[PadLayout], name: str) -> None:
        """Of several pads of one family, each picture is taken to show the one that fits it best."""
        self.description = f"three or more tags of {name}"
        self._layouts = [{tag.id: tag_corners(tag) for tag in pad.tags} for pad in pads]
        self._detector = detector_for(pads[0].family)
        self._cells = FAMILIES[pads[0].family].square_cells

    def find(self, image: Image) -> View | None:
        tags = self._detector.detect(image)
        uses = Counter(tag.id for tag in tags)
        traced = trace_tags(image, {tag.id: tag.corners for tag in tags if uses[tag.id] == 1}, self._cells)
        views = []
        for layout in self._layouts:
            own = [(layout[id], pixels) for id, pixels in traced.items() if id in layout]
            if 4 * len(own) >= FEWEST_POINTS:
                on_pad, pixels = np.concatenate(own, axis=1)
                views.append(View(on_pad, pixels, tag_corners=True))
        return min(
            views,
            key=lambda view: (-len(view.pixels), homography(view.on_target, view.pixels)[1]),
            default=None,
        )


class Chessboard:
    def __init__(self, columns: int, rows: int) -> None:
        _require_board("--chessboard", columns, rows)
        self.description = (
            f"a whole chessboard of {columns}×{rows} inner corners ({columns + 1}×{rows + 1} squares)"
        )
        self._shape = (columns, rows)
        self._corners = (np.arange(columns) + 1j * np.arange(rows)[:, None]).ravel()

    def find(self, image: Image) -> View | None:
        scale = min(1.0, SEARCH_SIDE / max(image.shape))
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        found, corners = cv2.findChessboardCorners(small, self._shape, flags=CHESSBOARD_SEARCH)
        if not found:
            return None
        return View(self._corners, _refined(image, (corners.reshape(-1, 2) + 0.5) / scale - 0.5))


class Charuco:
    """The dictionary, the markers' size and OpenCV's old or new pattern are told from a clear view."""

    def __init__(self, columns: int, rows: int) -> None:
        _require_board("--charuco", columns, rows)
        self.description = f"a ChArUco board of {columns}×{rows} squares"
        self._shapes = ((columns, rows), (rows, columns))
        self._detector: Any = None

    def find(self, image: Image) -> View | None:
        self._detector = self._detector or self._recognise(image)
        if self._detector is None:
            return None
        corners, ids, _, _ = self._detector.detectBoard(image)
        board = self._detector.getBoard()
        if ids is None or len(ids) < FEWEST_POINTS or board.checkCharucoCornersCollinear(ids):
            return None
        on_board = as_points(board.getChessboardCorners()[ids.ravel(), :2])
        return View(on_board, as_points(corners.reshape(-1, 2)))

    def _recognise(self, image: Image) -> Any:
        for name in DICTIONARIES:
            dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{name}"))
            corners, ids, _ = cv2.aruco.ArucoDetector(dictionary).detectMarkers(image)
            if len(corners) < FEWEST_MARKERS:
                continue
            for shape, legacy in product(self._shapes, (False, True)):
                guess = _board(shape, 0.5, dictionary, legacy)
                if size := _marker_size(guess, as_points(np.reshape(corners, (-1, 4, 2))), ids.ravel()):
                    return cv2.aruco.CharucoDetector(_board(shape, size, dictionary, legacy))
        return None


def _board(shape: tuple[int, int], marker: float, dictionary: Any, legacy: bool) -> Any:
    board = cv2.aruco.CharucoBoard(shape, 1.0, marker, dictionary)
    board.setLegacyPattern(legacy)
    return board


def _marker_size(board: Any, corners: Points, ids: Any) -> float | None:
    """As a share of a square, if the markers' centres lie as on this board."""
    places = as_points(np.array(board.getObjPoints())[..., :2]).mean(axis=1)
    known = ids < len(places)
    if known.sum() < FEWEST_MARKERS:
        return None
    board_from_image, misfit = homography(corners[known].mean(axis=1), places[ids[known]])
    if misfit > MARKER_MISFIT:
        return None
    flat = mapped(board_from_image, corners[known].ravel()).reshape(-1, 4)
    size = float(np.median(np.abs(np.diff(flat))))
    return size if size < 1 else None


def _refined(image: Image, corners: Any) -> Points:
    points = as_points(corners)
    distances = np.abs(points - points[:, None])
    reach = max(2, round(WINDOW_SHARE * distances[distances > 0].min()))
    return as_points(cv2.cornerSubPix(image, corners.astype(np.float32), (reach, reach), (-1, -1), SETTLED))


def _require_board(option: str, columns: int, rows: int) -> None:
    if not all(BOARD_SIDES[0] <= side <= BOARD_SIDES[1] for side in (columns, rows)):
        raise InputError(f"{option}: each side must be from {BOARD_SIDES[0]} to {BOARD_SIDES[1]}")
