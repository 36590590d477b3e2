"""The tracker on public photos, from swatbotics/apriltag (`room`) and duckietown/lib-dt-apriltags."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import yaml

from alight.configs.calibration import Calibration
from alight.configs.pad import PadLayout, PadTag
from alight.frames import UP, rotate
from alight.messages import Frame
from alight.perception.camera import Image
from alight.perception.detector import StockDetector
from alight.perception.tracker import Tracker

TURNED_TAG = 76


class Census(NamedTuple):
    photos: int = 0
    stock: int = 0
    ours: int = 0
    missed: int = 0
    unlisted: int = 0
    """Ids that the authors of the room photos did not list."""


def read_photos(folder: Path) -> dict[str, Image]:
    paths = sorted([*folder.glob("room/*.JPG"), *folder.glob("duckietown/*.png")])
    return {path.name: cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths}


def census(folder: Path) -> Census:
    lines = map(str.split, (folder / "room" / "groundtruth.txt").read_text().splitlines())
    listed = {name: set(map(int, ids)) for name, *ids in lines}
    stock, tracker, counts = StockDetector(quad_decimate=1.0), Tracker(None, None), []
    for name, image in read_photos(folder).items():
        theirs = {tag.tag_id for tag in stock.detect(image)}
        ours = {tag.id for tag in tracker.search(Frame(0, 0.0, image)).tags}
        counts.append((1, len(theirs), len(ours), len(theirs - ours), len(ours - listed.get(name, ours))))
    return Census(*map(sum, zip(*counts, strict=True)))


def turn_errors(folder: Path) -> list[float]:
    """Degrees, for each photo of a tag that is turned by a known angle."""
    facts = yaml.safe_load((folder / "duckietown" / "test_info.yaml").read_text())["rotation_test"]
    fx, _, cx, _, fy, cy, *_ = facts["K"]
    calibration = Calibration(width=facts["width"], height=facts["height"], fx=fx, fy=fy, cx=cx, cy=cy)
    tag = PadTag(id=TURNED_TAG, size=facts["tag_size"])
    tracker, misses = Tracker(calibration, PadLayout(size=(0.1, 0.1), tags=(tag,))), []
    for path in sorted(folder.glob("duckietown/test_image_rotation_*.png")):
        fix = tracker.search(Frame(0, 0.0, cv2.imread(str(path), cv2.IMREAD_GRAYSCALE))).pad
        x, _, z = rotate(fix.camera_from_pad.rotation, UP)
        misses.append(abs(math.degrees(math.atan2(x, -z)) - float(path.stem.rpartition("_")[2])))
    return misses
