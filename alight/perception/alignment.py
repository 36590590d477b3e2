"""Finding the pad by its whole picture, where blur, shadow or cover leave no tag to read.

The known picture is drawn at a guessed pose, streaked by a guessed motion, and moved until it matches. Both
pictures are first brought to the same contrast in every small window, which takes out shadows. Windows that
still differ count for little, which takes out cover.
"""

import cmath
import math
from collections.abc import Collection
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from alight.configs.pad import PadLayout
from alight.frames import Pose, from_rotation_vector
from alight.messages import PadFix
from alight.perception.camera import CameraModel, Floats, Image
from alight.perception.patch import BLANK, BORDER, Patch, grey_of
from alight.perception.picture import Light, streaked
from alight.perception.pose import fix_from, nudged, ray_jacobian

Mask = NDArray[np.bool_]

SEARCH_MARGIN, CLOSE_MARGIN = 0.4, 0.04
"""Shares of the pad's size in view."""
LEAST_SUPPORT, CLEAR_SUPPORT = 0.2, 0.5
LEAST_LIKENESS = 0.25
STREAK_HANDICAP = 0.015
"""A streaked picture is a little like anything, so it loses this much likeness for each pixel of streak."""
SMALLEST_WINDOW, LIGHTING_WINDOW = 5, (9, 9)
FLAT_CONTRAST = 0.03
STREAK_GUESSES = (0j, *(cmath.rect(length, turn * math.pi / 4) for length in (5, 11) for turn in range(4)))
"""In a patch's pixels."""
STREAK_PROBE, LONGEST_STREAK = 0.7, 30.0
MOST_STEPS, SETTLED = 8, 0.02
MATCHING = 0.35
"""A window matches if its squared difference is below this share of its contrast. Chance gives 2."""
HALF_WEIGHT = 0.1
FEWEST_PIXELS, LEAST_DETAIL = 150, 60.0
CORRELATED_PIXELS = 40.0
STEP_SPREAD = np.array([0.1, 0.1, 0.1, 0.15, 0.15, 0.3, 4.0, 4.0])
"""Damps what the picture leaves open: shares of the range, radians, and pixels of streak."""


class Alignment(NamedTuple):
    fix: PadFix
    streak: complex
    """Pixels of the frame."""
    support: float | None
    """The share of the tags' bits in view that match, or None if there are too few to tell. Borders do not
    count, since any tag in any turn has the same."""

    def matches(self, least_support: float = LEAST_SUPPORT) -> bool:
        return self.support is not None and self.support >= least_support


class Aligner:
    def __init__(self, camera: CameraModel, pad: PadLayout) -> None:
        self._camera, self._pad = camera, pad

    def find(self, image: Image, guess: Pose, streak: complex) -> Alignment | None:
        """From a guess that may be off by two fifths of the pad's size, and the streak that was seen last."""
        direct = self.refine(image, guess, streak)
        if direct is None or direct.matches(CLEAR_SUPPORT):
            return direct
        patch = Patch.around(self._camera, self._pad, image, guess, SEARCH_MARGIN)
        start = _slide(patch, guess, streak / patch.shrink) if patch else None
        slid = self.refine(image, *start) if start else None
        return slid if slid and slid.matches(direct.support or 0) else direct

    def refine(
        self, image: Image, guess: Pose, streak: complex, ignore: Collection[int] = ()
    ) -> Alignment | None:
        """From a close guess. The tags to `ignore` help to align, but give no support."""
        patch = Patch.around(self._camera, self._pad, image, guess, CLOSE_MARGIN)
        if patch is None:
            return None
        ids = patch.tag_ids(guess)
        if np.count_nonzero(ids != BLANK) < FEWEST_PIXELS:
            return None
        comparison = _Comparison(
            patch, guess, ids != BLANK, max(SMALLEST_WINDOW, int(abs(streak) / patch.shrink * 0.7) | 1)
        )
        pose, streak, covariance = comparison.settle(guess, streak / patch.shrink)
        support = comparison.support(~np.isin(ids, [BLANK, BORDER, *ignore]))
        return Alignment(fix_from(pose, covariance, decoded=False), streak * patch.shrink, support)


def _slide(patch: Patch, guess: Pose, last_streak: complex) -> tuple[Pose, complex] | None:
    """The best place and streak for the guessed picture, by trying them all at half the resolution."""
    left, top, width, height = cv2.boundingRect((patch.tag_ids(guess)[::2, ::2] != BLANK).view(np.uint8))
    if min(width, height) < LIGHTING_WINDOW[0] // 2:
        return None
    reach = round(max(width, height) * SEARCH_MARGIN / 2)
    scene = np.pad(_without_lighting(cv2.pyrDown(patch.grey)), reach)
    light = np.asarray(cv2.pyrDown(patch.light(guess)), np.float32)

    def attempt(streak: complex) -> tuple[float, complex, complex]:
        template = _without_lighting(cv2.sqrt(np.abs(streaked(light, streak / 2))))
        likeness = cv2.matchTemplate(
            scene, template[top : top + height, left : left + width], cv2.TM_CCOEFF_NORMED
        )
        _, best, _, place = cv2.minMaxLoc(likeness)
        return (
            best - STREAK_HANDICAP * abs(streak),
            2 * (complex(*place) - complex(left + reach, top + reach)),
            streak,
        )

    likeness, shift, streak = max(map(attempt, {last_streak, *STREAK_GUESSES}), key=lambda result: result[0])
    if likeness < LEAST_LIKENESS:
        return None
    return _turned(patch, guess, complex(2 * left + width, 2 * top + height), shift), streak * patch.shrink


def _without_lighting(grey: cv2.typing.MatLike) -> Light:
    return np.asarray(grey / (cv2.blur(grey, LIGHTING_WINDOW) + 1e-3) - 1, np.float32)


def _turned(patch: Patch, camera_from_pad: Pose, pixel: complex, shift: complex) -> Pose:
    """The pose after the camera has turned so as to shift one pixel."""
    rows, columns = patch.rays.shape
    row, column = min(int(pixel.imag), rows - 2), min(int(pixel.real), columns - 2)
    ray, below, beside = patch.rays[[row, row + 1, row], [column, column, column + 1]]
    moved = ray + (beside - ray) * shift.real + (below - ray) * shift.imag
    before, after = (np.array([end.real, end.imag, 1]) / math.hypot(abs(end), 1) for end in (ray, moved))
    return Pose(rotation=from_rotation_vector(tuple(np.cross(before, after).tolist()))) @ camera_from_pad


class _Comparison:
    """Gauss-Newton on the difference between a patch and the pad's picture, over the pose and the streak."""

    def __init__(self, patch: Patch, guess: Pose, on_tags: Mask, window: int) -> None:
        self._patch, self._window = patch, (window, window)
        self._mask = on_tags.astype(np.float32)
        self._shares = 1 / np.maximum(cv2.blur(self._mask, self._window), 1e-3)
        self._seen = self._normalised(patch.grey)
        self._pixels = np.flatnonzero(on_tags)
        rays = patch.rays.ravel()[self._pixels]
        ray_per_pixel = np.gradient(patch.rays, axis=1).ravel()[self._pixels]
        flow = (ray_jacobian(guess, patch.on_pad(guess, rays))[1] / ray_per_pixel).astype(np.complex64)
        self._flow = np.ascontiguousarray(flow.real), np.ascontiguousarray(flow.imag)
        self._damping = np.diag(1 / (STEP_SPREAD * ([math.hypot(*guess.position)] * 3 + [1] * 5)) ** 2)

    def settle(self, pose: Pose, streak: complex) -> tuple[Pose, complex, Floats]:
        for count in range(MOST_STEPS):
            jacobian, misses, weights = self._linearise(pose, streak)
            if count == 0:
                self._first_drawn = self._drawn
            weighted = jacobian * weights
            variance = float(weights @ misses**2 / weights.sum()) + 1e-4
            information = (weighted @ jacobian.T).astype(float) / (variance * CORRELATED_PIXELS)
            covariance = np.linalg.inv(information + self._damping)
            pull = weighted @ misses / (variance * CORRELATED_PIXELS)
            step = covariance @ pull
            pose, streak = nudged(pose, step), streak + complex(*step[6:])
            if (
                step @ pull * variance * CORRELATED_PIXELS < SETTLED**2 * weights.sum()
                or abs(streak) > LONGEST_STREAK
            ):
                break
        return pose, streak, covariance

    def support(self, counted: Mask) -> float | None:
        detail = self._local_mean(self._drawn**2)[counted]
        if detail.sum() < LEAST_DETAIL:
            # A fit that has smeared the picture flat has failed. It has not found too little in view.
            return None if self._local_mean(self._first_drawn**2)[counted].sum() < 2 * LEAST_DETAIL else 0.0
        return float(detail[self._mismatch[counted] < MATCHING * detail].sum() / detail.sum())

    def _linearise(self, pose: Pose, streak: complex) -> tuple[Light, Light, Light]:
        light = self._patch.light(pose)
        self._drawn, *probes = (
            self._normalised(grey_of(streaked(light, streak + probe)))
            for probe in (0, STREAK_PROBE, STREAK_PROBE * 1j)
        )
        misses = self._seen - self._drawn
        self._mismatch = self._local_mean(misses**2)
        across, down = (cv2.Sobel(self._drawn, -1, *order, ksize=1, scale=-0.5) for order in ((1, 0), (0, 1)))
        jacobian = np.empty((8, len(self._pixels)), np.float32)
        jacobian[:6] = self._flow[0] * across.take(self._pixels) + self._flow[1] * down.take(self._pixels)
        jacobian[6:] = [(probe - self._drawn).take(self._pixels) / STREAK_PROBE for probe in probes]
        mismatch = self._mismatch.take(self._pixels)
        weights = 1 / (
            1
            + (mismatch / max(HALF_WEIGHT, np.partition(mismatch, len(mismatch) // 4)[len(mismatch) // 4]))
            ** 2
        )
        return jacobian, misses.take(self._pixels), weights

    def _local_mean(self, values: Light) -> Light:
        return np.asarray(cv2.blur(values * self._mask, self._window) * self._shares, np.float32)

    def _normalised(self, grey: Light) -> Light:
        mean = self._local_mean(grey)
        variance = self._local_mean(grey * grey) - (1 - FLAT_CONTRAST**2) * mean * mean
        return (grey - mean) / np.sqrt(np.maximum(variance, 1e-4))
