"""The Foxglove message types that viewers draw without any set-up. Their field names are Foxglove's."""

from base64 import b64encode
from dataclasses import dataclass
from typing import NewType

from alight import frames
from alight.messages import Tag, Transition

Base64 = NewType("Base64", str)

NANOSECONDS = 1_000_000_000
WORLD, BODY, CAMERA = "world", "body", "camera"
INFO_LEVEL = 2
LINE_LOOP = 2


@dataclass(frozen=True, slots=True)
class Time:
    sec: int
    nsec: int


@dataclass(frozen=True, slots=True)
class Point2:
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Vector3:
    x: float
    y: float
    z: float


@dataclass(frozen=True, slots=True)
class Quaternion:
    w: float
    x: float
    y: float
    z: float


@dataclass(frozen=True, slots=True)
class Color:
    r: float
    g: float
    b: float
    a: float


@dataclass(frozen=True, slots=True)
class Pose:
    position: Vector3
    orientation: Quaternion


@dataclass(frozen=True, slots=True)
class PoseInFrame:
    timestamp: Time
    frame_id: str
    pose: Pose


@dataclass(frozen=True, slots=True)
class FrameTransform:
    timestamp: Time
    parent_frame_id: str
    child_frame_id: str
    translation: Vector3
    rotation: Quaternion


@dataclass(frozen=True, slots=True)
class CompressedImage:
    timestamp: Time
    frame_id: str
    data: Base64
    format: str


@dataclass(frozen=True, slots=True)
class PointsAnnotation:
    timestamp: Time
    points: tuple[Point2, ...]
    type: int = LINE_LOOP
    outline_color: Color = Color(0.2, 0.9, 0.35, 1.0)
    outline_colors: tuple[Color, ...] = ()
    fill_color: Color = Color(0.0, 0.0, 0.0, 0.0)
    thickness: float = 2.0


@dataclass(frozen=True, slots=True)
class ImageAnnotations:
    points: tuple[PointsAnnotation, ...]
    circles: tuple[Point2, ...] = ()
    texts: tuple[Point2, ...] = ()


@dataclass(frozen=True, slots=True)
class Log:
    timestamp: Time
    message: str
    name: str
    level: int = INFO_LEVEL
    file: str = ""
    line: int = 0


def nanoseconds(seconds: float) -> int:
    return max(0, round(seconds * NANOSECONDS))


def stamp(seconds: float) -> Time:
    return Time(*divmod(nanoseconds(seconds), NANOSECONDS))


def seconds(time: Time) -> float:
    return time.sec + time.nsec / NANOSECONDS


def pose_in_world(time: float, pose: frames.Pose) -> PoseInFrame:
    return PoseInFrame(stamp(time), WORLD, Pose(Vector3(*pose.position), Quaternion(*pose.rotation)))


def world_from_body(time: float, pose: frames.Pose) -> FrameTransform:
    return FrameTransform(stamp(time), WORLD, BODY, Vector3(*pose.position), Quaternion(*pose.rotation))


def image(time: float, jpeg: bytes) -> CompressedImage:
    return CompressedImage(stamp(time), CAMERA, Base64(b64encode(jpeg).decode()), "jpeg")


def outlines(time: float, tags: tuple[Tag, ...]) -> ImageAnnotations:
    # Foxglove counts from the corner of the first pixel, and OpenCV from its centre.
    loops = (tuple(Point2(x + 0.5, y + 0.5) for x, y in tag.corners) for tag in tags)
    return ImageAnnotations(tuple(PointsAnnotation(stamp(time), loop) for loop in loops))


def mode_change(change: Transition) -> Log:
    return Log(stamp(change.time), f"{change.target}: {change.reason}", "mission")
