"""From pictures to what was seen in each, with the tracker that flies."""

import time
from dataclasses import dataclass, replace

from alight.configs.calibration import Calibration
from alight.configs.pad import PadLayout
from alight.errors import InputError
from alight.frames import Pose, norm
from alight.messages import Frame, Sighting, Tag
from alight.perception.camera import CameraModel
from alight.perception.pose import lone_tag_pose
from alight.perception.tracker import Tracker
from alight.vehicles.footage.footage import Picture


@dataclass(frozen=True)
class Subject:
    """What to look for. With neither a pad nor a tag's size, every tag of the family."""

    family: str
    pad: PadLayout | None = None
    tag_size: float | None = None


@dataclass(frozen=True, slots=True)
class Seen:
    sighting: Sighting
    tag_poses: tuple[Pose, ...]
    """One for each tag, where their size is known."""
    pose: Pose | None
    """Of the pad, or else of the nearest tag."""
    pose_tag: int | None
    seconds: float
    """Spent in the tracker."""
    repeated: bool = False


class Reader:
    def __init__(self, subject: Subject, calibration: Calibration | None, continuous: bool) -> None:
        self.camera: CameraModel | None = None
        self.notes: list[str] = []
        self._subject, self._calibration, self._continuous = subject, calibration, continuous
        self._tracker = Tracker(None, subject.pad, family=subject.family)
        self._shape: tuple[int, ...] = ()
        self._last: Seen | None = None

    def fit_to(self, picture: Picture) -> None:
        """Adapts the calibration to this picture's size, or raises InputError."""
        if self._calibration is None or self._shape == (shape := (*picture.image.shape, picture.turns)):
            return
        calibration, (height, width) = self._calibration, picture.image.shape
        if picture.turns % 2 and not calibration.has_shape_of(width, height):
            for _ in range(picture.turns if calibration.has_shape_of(height, width) else 0):
                calibration = calibration.turned_clockwise()
        try:
            fitted = calibration.rescaled(width, height)
        except InputError as error:
            raise InputError(f"{picture.file}: {error}" if picture.file else str(error)) from None
        given = self._calibration
        note = f"The calibration was adapted from {given.width}×{given.height} to {width}×{height}."
        if fitted != given and note not in self.notes:
            self.notes.append(note)
        self._shape, self.camera = shape, CameraModel(fitted)
        self._tracker = Tracker(fitted, self._subject.pad, family=self._subject.family)

    def read(self, picture: Picture) -> Seen:
        self.fit_to(picture)
        frame = Frame(picture.index, picture.time, picture.image)
        start = time.perf_counter()
        sighting = self._tracker.track(frame) if self._continuous else self._tracker.search(frame)
        if sighting is None:
            # In flight a repeated picture is no evidence. In footage it still shows what it showed.
            assert self._last
            return replace(self._last, seconds=time.perf_counter() - start, repeated=True)
        poses = self._tag_poses(sighting.tags)
        pose, pose_tag = sighting.pad.camera_from_pad if sighting.pad else None, None
        if poses:
            nearest = min(range(len(poses)), key=lambda at: norm(poses[at].position))
            pose, pose_tag = poses[nearest], sighting.tags[nearest].id
        self._last = Seen(sighting, poses, pose, pose_tag, time.perf_counter() - start)
        return self._last

    def _tag_poses(self, tags: tuple[Tag, ...]) -> tuple[Pose, ...]:
        if self.camera is None or self._subject.tag_size is None:
            return ()
        return tuple(lone_tag_pose(self.camera, tag, self._subject.tag_size) for tag in tags)
