"""Tags with the pad's ids may lie anywhere. They are the pad only if the rest of it is there too."""

import math
from dataclasses import replace

from alight.configs.pad import PadLayout
from alight.frames import Pose, conjugate, multiply, norm, yaw_of
from alight.messages import PadFix
from alight.perception.alignment import CLEAR_SUPPORT, LEAST_SUPPORT, Aligner, Alignment
from alight.perception.camera import Image
from alight.perception.layout import ENOUGH_TAGS
from alight.perception.pose import choose, tilt_between
from alight.perception.reader import PadReader, Reading

NEAR_SHARE, NEAR_TURN = 0.15, math.radians(20)
"""A pose bears out a prediction within this share of the range, and this turn about the pad's normal."""
LONE_SUPPORT = 0.8
RIVAL_SUPPORT, RIVAL_SIGMAS = 0.15, 4.0
"""An alignment that is this nearly as good, at a tilt this far away, leaves the tilt undecided."""
UNSUPPORTED_DOUBT = 5.0


class Judge:
    def __init__(self, pad: PadLayout, reader: PadReader, aligner: Aligner) -> None:
        self._reader, self._aligner = reader, aligner
        self._plenty = min(ENOUGH_TAGS, len(pad.tags))

    def fix_from(self, image: Image, reading: Reading, guesses: list[Pose]) -> PadFix | None:
        """Few tags, or tags in a new place, need the pad's picture to back them."""
        fix = choose(reading.fits, guesses[0] if guesses else None)
        foreseen = next((guess for guess in guesses if _is_near(guess, fix.camera_from_pad)), None)
        count = len(reading.tags)
        if (foreseen and count > 1) or (count >= self._plenty and self._reader.includes_largest(reading)):
            return fix
        alignments = self._align(image, reading)
        complete = self._reader.leaves_nothing_unread(reading)
        if not alignments:
            return fix if foreseen or complete else None
        best, *rivals = alignments
        needed = LEAST_SUPPORT if foreseen else CLEAR_SUPPORT if count > 1 or complete else LONE_SUPPORT
        if not best.matches(needed):
            return (self._from_prediction(image, foreseen) or _doubted(fix)) if foreseen else None
        if best.fix.tilt_sigma > fix.tilt_sigma or any(_contests(rival, best) for rival in rivals):
            return fix
        return replace(best.fix, decoded=True)

    def _from_prediction(self, image: Image, guess: Pose) -> PadFix | None:
        """A tiny or bent tag can give a worse start than the prediction that it bears out."""
        found = self._aligner.find(image, guess, 0j)
        return replace(found.fix, decoded=True) if found and found.matches() else None

    def _align(self, image: Image, reading: Reading) -> list[Alignment]:
        """From each tilt that the corners allow, best first. Empty if too little of the rest is in view."""
        read = [tag.id for tag in reading.tags]
        tried = (self._aligner.refine(image, fit.camera_from_pad, 0j, read) for fit in reading.fits)
        telling = [alignment for alignment in tried if alignment and alignment.support is not None]
        if len(telling) < len(reading.fits):
            return []
        return sorted(telling, key=lambda alignment: -(alignment.support or 0))


def _is_near(guess: Pose, seen: Pose) -> bool:
    turn = yaw_of(multiply(conjugate(guess.rotation), seen.rotation))
    return abs(turn) < NEAR_TURN and math.dist(guess.position, seen.position) < NEAR_SHARE * norm(
        seen.position
    )


def _contests(rival: Alignment, best: Alignment) -> bool:
    apart = tilt_between(rival.fix.camera_from_pad, best.fix.camera_from_pad)
    return rival.matches((best.support or 0) - RIVAL_SUPPORT) and apart > RIVAL_SIGMAS * best.fix.tilt_sigma


def _doubted(fix: PadFix) -> PadFix:
    """Either the rest is covered, or a shadow or a streak has bent the one tag's outline."""
    sigmas = (fix.across_sigma, fix.range_sigma, fix.tilt_sigma, fix.yaw_sigma)
    across, along, tilt, yaw = (UNSUPPORTED_DOUBT * sigma for sigma in sigmas)
    return PadFix(fix.camera_from_pad, across, along, tilt, yaw)
