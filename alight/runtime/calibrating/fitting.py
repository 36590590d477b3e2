"""Fits one lens model to views with OpenCV, and works out how well those views pin it down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from alight.perception.camera import Floats, Points, as_pairs, as_points
from alight.runtime.calibrating.tag_edges import outward
from alight.runtime.calibrating.targets import View

FISHEYE = "fisheye"
# OpenCV's flags, and which of the coefficients they leave free.
LENSES: dict[str, tuple[int, int]] = {
    "pinhole": (cv2.CALIB_FIX_K3, 4),
    "pinhole with k3": (0, 5),
    "rational": (cv2.CALIB_RATIONAL_MODEL, 8),
    FISHEYE: (cv2.fisheye.CALIB_RECOMPUTE_EXTRINSIC | cv2.fisheye.CALIB_FIX_SKEW, 4),
}
CONVERGED = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 60, 1e-9)
CORRECTION_ROUNDS = 2
POSE_TERMS = 6


@dataclass(frozen=True, eq=False)
class LensFit:
    lens: str
    matrix: Floats
    distortion: Floats
    views: Sequence[View]
    poses: Sequence[tuple[Floats, Floats]]
    """For each view, the target's rotation vector and position in the camera's frame."""

    def project(self, view: int, on_target: Points) -> tuple[Points, Floats, Floats]:
        """The pixels, and their Jacobians by the lens's free terms (fx and fy first) and by the pose."""
        arguments = (_flat(on_target.ravel()), *self.poses[view], self.matrix, self.distortion)
        if self.lens == FISHEYE:
            pixels, jacobian = cv2.fisheye.projectPoints(*arguments)
            by_lens, by_pose = jacobian[:, :8], jacobian[:, 8:14]
        else:
            pixels, jacobian = cv2.projectPoints(*arguments)
            by_lens, by_pose = jacobian[:, POSE_TERMS : 10 + LENSES[self.lens][1]], jacobian[:, :POSE_TERMS]
        return as_points(pixels.reshape(*on_target.shape, 2)), np.asarray(by_lens), np.asarray(by_pose)

    @property
    def view_errors(self) -> Floats:
        """The root mean square of each view's reprojection errors, in pixels."""
        misses = (view.pixels - self.project(at, view.on_target)[0] for at, view in enumerate(self.views))
        return np.sqrt([np.mean(np.abs(miss) ** 2) for miss in misses])

    @property
    def error(self) -> float:
        return math.sqrt(np.average(self.view_errors**2, weights=[len(view.pixels) for view in self.views]))

    @property
    def focal_sigma(self) -> float:
        """The focal length's standard deviation as a share of it, with all else left free."""
        rows = []
        for at, view in enumerate(self.views):
            _, by_lens, by_pose = self.project(at, view.on_target)
            rows.append(_unexplained(by_lens, by_pose))
        by_lens = np.vstack(rows)
        leverage = np.linalg.norm(_unexplained(by_lens[:, :1], by_lens[:, 1:])) * self.matrix[0, 0]
        return self.error / math.sqrt(2) / float(leverage) if leverage else math.inf

    @property
    def tilt_spread(self) -> float:
        """The widest angle between the target's planes in two views."""
        normals = np.array([cv2.Rodrigues(rotation)[0][:, 2] for rotation, _ in self.poses])
        return math.acos(min(np.abs(normals @ normals.T).min(), 1.0))


def fit_lens(lens: str, views: Sequence[View], size: tuple[int, int]) -> LensFit | None:
    """None where OpenCV finds no solution."""
    try:
        fit = _solve(lens, views, size, None)
        for _ in range(CORRECTION_ROUNDS):
            fit = _solve(lens, _without_biases(fit), size, fit)
        return fit if math.isfinite(fit.error) else None
    except (cv2.error, np.linalg.LinAlgError):
        return None


def _solve(lens: str, views: Sequence[View], size: tuple[int, int], start: LensFit | None) -> LensFit:
    flags, terms = LENSES[lens]
    library: Any = cv2.fisheye if lens == FISHEYE else cv2
    solver, precision = (library.calibrate, "f8") if lens == FISHEYE else (library.calibrateCamera, "f4")
    _, matrix, distortion, rotations, positions = solver(
        [_flat(view.on_target).astype(precision) for view in views],
        [as_pairs(view.pixels)[None].astype(precision) for view in views],
        size,
        start and start.matrix.copy(),
        start and start.distortion.copy(),
        flags=flags | (library.CALIB_USE_INTRINSIC_GUESS if start else 0),
        criteria=CONVERGED,
    )
    return LensFit(
        lens, matrix, distortion.ravel()[:terms], views, list(zip(rotations, positions, strict=True))
    )


def _without_biases(fit: LensFit) -> list[View]:
    """Estimates, along with the lens and the poses, two biases that OpenCV ignores, and takes them off.

    Blur and gamma move every black edge of a view by the same fraction of a pixel, which moves a tag's
    corners though not a chessboard's. A rolling shutter sees each row of a moving target at its own time.
    """
    terms = []
    for at, view in enumerate(fit.views):
        pixels, by_lens, by_pose = fit.project(at, view.on_target)
        edges = outward(view.pixels.reshape(-1, 4)).ravel() if view.tag_corners else np.zeros_like(pixels)
        place = view.pixels - view.pixels.mean()
        # The rows run across or down, as the picture was turned.
        shutter = np.array([view.motion * place.real, view.motion * place.imag])
        shared = np.column_stack([shutter.view(np.float64).T, by_lens])
        own = np.column_stack([edges.view(np.float64), by_pose])
        terms.append((shutter, edges, shared, own, (view.pixels - pixels).view(np.float64)))
    system = np.vstack(
        [_unexplained(np.column_stack([shared, misses]), own) for *_, shared, own, misses in terms]
    )
    solution = np.linalg.lstsq(system[:, :-1], system[:, -1])[0]
    corrected = []
    for view, (shutter, edges, shared, own, misses) in zip(fit.views, terms, strict=True):
        shift = np.linalg.lstsq(own, misses - shared @ solution)[0][0]
        corrected.append(replace(view, pixels=view.pixels - shift * edges - solution[:2] @ shutter))
    return corrected


def _unexplained(columns: Floats, by: Floats) -> Floats:
    return columns - by @ np.linalg.lstsq(by, columns)[0]


def _flat(points: Points) -> Floats:
    return np.pad(as_pairs(points), ((0, 0), (0, 1)))[None]
