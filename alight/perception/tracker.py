"""From frames to sightings. Each step runs only if those before it found nothing:

1. read crops round the tags where the hint, or the last frames, put them;
2. read crops round anything that looks like a tag, and now and then the whole frame;
3. align the pad's whole picture, if tags were read not long ago.
"""

from collections.abc import Iterator

from alight.configs.calibration import Calibration
from alight.configs.pad import DEFAULT_FAMILY, FAMILIES, PadLayout
from alight.errors import InputError
from alight.frames import Pose
from alight.messages import Frame, Hint, PadFix, Sighting, Tag
from alight.perception.alignment import Aligner
from alight.perception.camera import CameraModel, Image
from alight.perception.crops import read_crop
from alight.perception.detector import Detection, detector_for
from alight.perception.judge import Judge
from alight.perception.layout import ENOUGH_TAGS
from alight.perception.reader import PadReader, Reading
from alight.perception.search import candidates
from alight.perception.trail import Trail

SWEEP_EVERY = 20
"""Frames without a tag, between readings of the whole frame."""
COMPARED_ROWS = slice(None, None, 7)


class Tracker:
    """Follows a pad through the frames of one camera.

    Without a pad it lists every tag of `family`, and without a calibration every tag of the pad. It then
    reads the whole of each frame and gives no pose.
    """

    def __init__(
        self, calibration: Calibration | None, pad: PadLayout | None, *, family: str = DEFAULT_FAMILY
    ) -> None:
        self._calibration = calibration
        self._finder = _TagFinder(pad.family if pad else family, pad)
        self._follower = (
            _PadFollower(CameraModel(calibration), pad, self._finder) if calibration and pad else None
        )
        self._last_rows = b""

    def track(self, frame: Frame, hint: Hint | None = None) -> Sighting | None:
        """None if the picture is the same as the last, since a frozen stream is no evidence."""
        self._check_size(frame.image)
        rows = frame.image[COMPARED_ROWS].tobytes()
        if rows == self._last_rows:
            return None
        self._last_rows = rows
        if self._follower is None:
            return _sighting(frame, self._finder.sweep(frame.image))
        return _sighting(frame, *self._follower.follow(frame, hint))

    def search(self, frame: Frame) -> Sighting:
        """Reads all of a picture that has nothing to do with those before it."""
        self._check_size(frame.image)
        tags = self._finder.sweep(frame.image)
        return _sighting(frame, tags, self._follower.begin(frame, tags) if self._follower else None)

    def _check_size(self, image: Image) -> None:
        wanted = self._calibration
        if wanted and image.shape != (wanted.height, wanted.width):
            raise InputError(
                f"The camera's frames are {image.shape[1]}×{image.shape[0]}, but its calibration is for "
                f"{wanted.width}×{wanted.height}. Calibrate it at the size that it sends."
            )


def _sighting(frame: Frame, tags: list[Detection], fix: PadFix | None = None) -> Sighting:
    listed = [
        Tag(tag.id, tuple((corner.real, corner.imag) for corner in tag.corners.tolist()))  # type: ignore[arg-type]
        for tag in sorted(tags, key=lambda tag: tag.id)
    ]
    return Sighting(frame.index, frame.arrival_time, tuple(listed), fix)


class _TagFinder:
    """Finds the wanted tags with no idea of where they are."""

    def __init__(self, family: str, pad: PadLayout | None) -> None:
        self._detector = detector_for(family)
        self._wanted = {tag.id for tag in pad.tags} if pad else range(FAMILIES[family].ids)

    def sweep(self, image: Image) -> list[Detection]:
        return [tag for tag in self._detector.detect(image) if tag.id in self._wanted]

    def scan(self, image: Image) -> Iterator[list[Detection]]:
        """Whatever each likely place holds."""
        for crop in candidates(image, self._detector.square_cells):
            if tags := [tag for tag in read_crop(self._detector, image, crop) if tag.id in self._wanted]:
                yield tags


class _PadFollower:
    def __init__(self, camera: CameraModel, pad: PadLayout, finder: _TagFinder) -> None:
        self._finder, self._reader, self._aligner = finder, PadReader(camera, pad), Aligner(camera, pad)
        self._judge = Judge(pad, self._reader, self._aligner)
        self._trail = Trail()
        self._streak = 0j
        self._frames_unread = 0

    def follow(self, frame: Frame, hint: Hint | None) -> tuple[list[Detection], PadFix | None]:
        guesses = self._trail.guesses(frame, hint)
        tags, fix = self._read(frame.image, guesses)
        self._frames_unread = 0 if fix else self._frames_unread + 1
        if fix is None and self._trail.is_warm(frame):
            fix = self._bridge(frame.image, guesses)
        if fix:
            self._trail.extend(frame, fix, hint)
        return tags, fix

    def begin(self, frame: Frame, tags: list[Detection]) -> PadFix | None:
        self._trail, self._streak = Trail(), 0j
        for reading in self._reader.agree(tags):
            if fix := self._judge.fix_from(frame.image, self._widen(frame.image, reading), []):
                self._trail.extend(frame, fix, None)
                return fix
        return None

    def _read(self, image: Image, guesses: list[Pose]) -> tuple[list[Detection], PadFix | None]:
        """With no fix, the tags are those that were read but not believed."""
        doubted: dict[int, Detection] = {}
        for reading in self._readings(image, guesses):
            if all(_is_among(tag, doubted) for tag in reading.tags):
                continue
            if fix := self._judge.fix_from(image, reading, guesses):
                return reading.tags, fix
            doubted.update((tag.id, tag) for tag in reading.tags)
        return list(doubted.values()), None

    def _readings(self, image: Image, guesses: list[Pose]) -> Iterator[Reading]:
        for guess in guesses:
            for reading in self._reader.agree(self._reader.read(image, guess, [])):
                yield self._widen(image, reading)
        for tags in self._unguided(image):
            for reading in self._reader.agree(tags):
                yield self._widen(image, reading)

    def _unguided(self, image: Image) -> Iterator[list[Detection]]:
        yield from self._finder.scan(image)
        if self._frames_unread % SWEEP_EVERY == SWEEP_EVERY - 1:
            yield self._finder.sweep(image)

    def _widen(self, image: Image, reading: Reading) -> Reading:
        """Looks for more tags where these say that they are."""
        if len(reading.tags) >= ENOUGH_TAGS:
            return reading
        tags = self._reader.read(image, reading.camera_from_pad, reading.tags)
        return self._reader.agree(tags)[0] if len(tags) > len(reading.tags) else reading

    def _bridge(self, image: Image, guesses: list[Pose]) -> PadFix | None:
        for guess in guesses:
            found = self._aligner.find(image, guess, self._streak)
            if found and found.matches():
                self._streak = found.streak
                return found.fix
        return None


def _is_among(tag: Detection, others: dict[int, Detection]) -> bool:
    edge = abs(tag.corners[1] - tag.corners[0])
    return tag.id in others and abs(others[tag.id].corners[0] - tag.corners[0]) < edge / 2
