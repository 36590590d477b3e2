"""Reading a pad's tags where a pose says that they are, and fitting a pose to those that agree."""

from typing import NamedTuple

import numpy as np

from alight.configs.pad import FAMILIES, PadLayout
from alight.frames import Pose
from alight.perception.camera import CameraModel, Image, Points, as_pairs
from alight.perception.crops import Crop, read_crop
from alight.perception.detector import Detection, detector_for
from alight.perception.layout import ENOUGH_TAGS, READABLE_CELL, tag_corners
from alight.perception.pose import NEXT, CornerSolver, Fit, in_camera

MOST_ATTEMPTS = 8
SMALLEST_CELL = 1.3
"""Pixels. A tag with smaller cells is not worth an attempt."""
MARGIN_CELLS = 0.8
ALIKE_CELLS = 1.35
"""Tags within this ratio of size are read at one scale, so that their edges are all shifted alike."""
SLACK_ANGLE, CORRECTED_SLACK_ANGLE = 0.028, 0.008
"""How far off a prediction may be, before and after the first tag has corrected it."""
AGREEMENT_ANGLE, AGREEMENT_SHARE = 0.008, 0.05
"""Tags agree if no corner misses the joint pose by more than this angle plus this share of its edge."""


class Expected(NamedTuple):
    id: int
    centre: complex
    crop: Crop


class Reading(NamedTuple):
    """Tags that agree with one pose."""

    tags: list[Detection]
    fits: list[Fit]

    @property
    def camera_from_pad(self) -> Pose:
        return self.fits[0].camera_from_pad


class PadReader:
    def __init__(self, camera: CameraModel, pad: PadLayout) -> None:
        self._camera, self._detector = camera, detector_for(pad.family)
        self._square_cells = FAMILIES[pad.family].square_cells
        self._margin_cells = MARGIN_CELLS + (FAMILIES[pad.family].ink_ratio - 1) * self._square_cells / 2
        self._sizes = {tag.id: tag.size for tag in pad.tags}
        self._rows = {tag.id: row for row, tag in enumerate(pad.tags)}
        self._corners = np.array([tag_corners(tag) for tag in pad.tags])

    def expected(self, camera_from_pad: Pose) -> list[Expected]:
        """The tags that should be readable: the largest first, and of those the furthest apart."""
        pixels = self._camera.pixels_of(*in_camera(camera_from_pad, self._corners))
        cells = np.abs(pixels[:, NEXT] - pixels).min(axis=1) / self._square_cells
        pairs = as_pairs(pixels)
        tags = [
            Expected(number, complex(left + right, top + bottom) / 2, Crop(left, top, right, bottom, cell))
            for number, (left, top), (right, bottom), cell in zip(
                self._sizes,
                pairs.min(axis=1).tolist(),
                pairs.max(axis=1).tolist(),
                cells.tolist(),
                strict=True,
            )
            if cell >= SMALLEST_CELL
            and self._camera.contains((left, top))
            and self._camera.contains((right, bottom))
        ]
        middle = sum(tag.centre for tag in tags) / max(len(tags), 1)
        return sorted(
            tags,
            key=lambda tag: (self._is_cramped(tag.crop), -self._sizes[tag.id], -abs(tag.centre - middle)),
        )

    def _is_cramped(self, crop: Crop) -> bool:
        """A tag whose white margin is cut off by the image's edge can be read with a corner out of place."""
        contains, margin = self._camera.contains, crop.cell / 2
        return not (contains((crop.left, crop.top), margin) and contains((crop.right, crop.bottom), margin))

    def read(self, image: Image, camera_from_pad: Pose, known: list[Detection]) -> list[Detection]:
        """Adds to the `known` tags until there are enough."""
        found = {tag.id: tag for tag in known}
        expected = self.expected(camera_from_pad)
        centres = {tag.id: tag.centre for tag in expected}
        shift, slack = 0j, SLACK_ANGLE
        for number, _, crop in expected[:MOST_ATTEMPTS]:
            if number in found:
                continue
            margin = self._margin_cells * crop.cell + slack * self._camera.focal_length
            if 1 / ALIKE_CELLS < crop.cell / expected[0].crop.cell < ALIKE_CELLS:
                crop = crop._replace(cell=expected[0].crop.cell)
            for tag in read_crop(self._detector, image, crop.moved(shift, margin)):
                if tag.id in centres:
                    found.setdefault(tag.id, tag)
                    shift, slack = _centre(tag.corners) - centres[tag.id], CORRECTED_SLACK_ANGLE
            if len(found) >= ENOUGH_TAGS:
                break
        return list(found.values())

    def agree(self, tags: list[Detection]) -> list[Reading]:
        """Sorts tags into groups that each fit one pose, the largest group first."""
        if not tags:
            return []
        if whole := self._fit(tags):
            return [whole]
        groups: list[Reading] = []
        for tag in sorted(tags, key=lambda tag: -_edge(tag.corners)):
            for index, group in enumerate(groups):
                if joined := self._fit([*group.tags, tag]):
                    groups[index] = joined
                    break
            else:
                groups.extend(filter(None, [self._fit([tag])]))
        return sorted(groups, key=lambda group: -len(group.tags))

    def includes_largest(self, reading: Reading) -> bool:
        """Whether a tag was read that is as large as any that should be in view."""
        largest = max(self._sizes[tag.id] for tag in reading.tags)
        return all(self._sizes[tag.id] <= largest for tag in self.expected(reading.camera_from_pad)[:1])

    def leaves_nothing_unread(self, reading: Reading) -> bool:
        """Whether the other tags are too small to read or, beside two that agree, out of view."""
        pose, read = reading.camera_from_pad, {tag.id for tag in reading.tags}
        others = [tag.id for tag in self.expected(pose)] if len(read) > 1 else self._sizes
        readable = READABLE_CELL * self._square_cells * pose.position[2] / self._camera.focal_length
        return all(number in read or self._sizes[number] < readable for number in others)

    def _fit(self, tags: list[Detection]) -> Reading | None:
        rows = [self._rows[tag.id] for tag in tags]
        if len(set(rows)) < len(rows):
            return None
        fits = CornerSolver(self._camera, np.array([tag.corners for tag in tags]), self._corners[rows]).fits()
        if not fits:
            return None
        allowed = [
            AGREEMENT_ANGLE * self._camera.focal_length + AGREEMENT_SHARE * _edge(t.corners) for t in tags
        ]
        return (
            Reading(tags, fits)
            if (fits[0].errors.max(axis=1) + abs(fits[0].edge_shift) < allowed).all()
            else None
        )


def _centre(corners: Points) -> complex:
    return sum(corners.tolist()) / 4


def _edge(corners: Points) -> float:
    return abs(complex(corners[2] - corners[0])) / 2**0.5
