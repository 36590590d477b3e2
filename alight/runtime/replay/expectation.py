"""Compares a replay, frame by frame, with the result of an earlier one."""

import math
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from alight.configs.fields import Section, setting
from alight.errors import InputError
from alight.frames import Quaternion, Vec2, Vec3, conjugate, multiply, norm, to_rotation_vector

FRAMES_FILE = "frames.jsonl"
LISTED_DIFFERENCES = 20
LONGEST_LINE = 1_000_000
TIME_TOLERANCE = 0.002


class Tolerance(Section):
    position: float = setting(0.01, "m", "By how much a pose may move.", ge=0)
    range_share: float = setting(0.005, "", "Or by this share of its range, if that is more.", ge=0)
    angle_deg: float = setting(2.0, "°", "By how much a pose may turn.", ge=0)
    corner: float = setting(2.0, "px", "By how much a tag's corner may move.", ge=0)
    frames: float = setting(0.0, "", "The share of frames that may differ by more than these.", ge=0, le=1)


class _Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class _Pose(_Stored):
    position_m: Vec3
    quaternion_wxyz: Quaternion


class _Tag(_Stored):
    id: int
    corners: tuple[Vec2, Vec2, Vec2, Vec2]
    position_m: Vec3 | None = None


class _Frame(_Stored):
    frame: int
    time_s: float
    tags: list[_Tag]
    pad: _Pose | None


@dataclass(frozen=True)
class Comparison:
    matches: bool
    differing_frames: int
    differences: list[str]
    """The first few, a sentence each."""


def locate_expectation(path: Path) -> Path:
    """The file of frames, checked from end to end before any work is spent."""
    file = path / FRAMES_FILE if path.is_dir() else path
    if not sum(1 for _ in _frames(file)):
        raise InputError(f"--expect {file}: it holds no frames")
    return file


def compare(expected_file: Path, found_file: Path, tolerance: Tolerance, pad_ids: Set[int]) -> Comparison:
    """Where both have the pad's pose, it does not matter which of `pad_ids` the tracker chose to read."""
    differences: list[str] = []
    expected_count = found_count = differing = 0
    for expected, found in zip_longest(_frames(expected_file), _frames(found_file)):
        expected_count += expected is not None
        found_count += found is not None
        if (
            expected
            and found
            and (difference := next(_differences(expected, found, tolerance, pad_ids), None))
        ):
            differing += 1
            if differing <= LISTED_DIFFERENCES:
                differences.append(f"frame {found.frame} ({found.time_s:.2f} s): {difference}")
    if expected_count != found_count:
        differences.insert(0, f"there are {found_count} frames, and {expected_count} were expected")
    matches = expected_count == found_count and differing <= tolerance.frames * found_count
    return Comparison(matches=matches, differing_frames=differing, differences=differences)


def _frames(file: Path) -> Iterator[_Frame]:
    number = 0
    try:
        with file.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(iter(lambda: lines.readline(LONGEST_LINE), ""), start=1):  # noqa: B007
                if line.strip():
                    yield _Frame.model_validate_json(line)
    except OSError as error:
        raise InputError(f"--expect {file}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"--expect {file}: this is not UTF-8 text; give an earlier {FRAMES_FILE}") from None
    except ValidationError as error:
        problem = error.errors()[0]
        cause = " ".join([*map(str, problem["loc"]), problem["msg"]])
        raise InputError(
            f"--expect {file}: line {number} is not a line of a {FRAMES_FILE}: {cause}"
        ) from None


def _differences(expected: _Frame, found: _Frame, tolerance: Tolerance, pad_ids: Set[int]) -> Iterator[str]:
    if expected.frame != found.frame or abs(expected.time_s - found.time_s) > TIME_TOLERANCE:
        yield f"frame {expected.frame}, at {expected.time_s:.3f} s, was expected here"
    if expected.pad and found.pad:
        yield from _moves("the pad", expected.pad.position_m, found.pad.position_m, tolerance)
        turn = multiply(conjugate(expected.pad.quaternion_wxyz), found.pad.quaternion_wxyz)
        if (angle := math.degrees(norm(to_rotation_vector(turn)))) > tolerance.angle_deg:
            yield f"the pad turned by {angle:.1f}°"
    elif expected.pad or found.pad:
        yield "the pad was lost" if expected.pad else "a pad was found where none was expected"
    optional = pad_ids if expected.pad and found.pad else ()
    expected_ids, found_ids = (sorted(tag.id for tag in frame.tags) for frame in (expected, found))
    if [id for id in expected_ids if id not in optional] != [id for id in found_ids if id not in optional]:
        yield f"tags {found_ids} were read, and {expected_ids} were expected"
    for tag in (tag for tag in expected.tags if tag.id in found_ids):
        twin = min(
            (other for other in found.tags if other.id == tag.id), key=lambda other: _shift(tag, other)
        )
        if _shift(tag, twin) > tolerance.corner:
            yield f"a corner of tag {tag.id} moved by {_shift(tag, twin):.1f} px"
        if tag.position_m and twin.position_m:
            yield from _moves(f"tag {tag.id}", tag.position_m, twin.position_m, tolerance)


def _moves(name: str, expected: Vec3, found: Vec3, tolerance: Tolerance) -> Iterator[str]:
    distance = math.dist(expected, found)
    if distance > max(tolerance.position, tolerance.range_share * norm(expected)):
        yield f"{name} moved by {distance:.3g} m"


def _shift(a: _Tag, b: _Tag) -> float:
    return max(map(math.dist, a.corners, b.corners))
