"""One frame's result, as a line of JSON and as a row of CSV."""

from typing import Any

from alight.frames import Pose, norm
from alight.runtime.replay.reading import Seen
from alight.vehicles.footage.footage import Picture

FORMAT_VERSION = 1
PIXEL_DIGITS, DIGITS = 3, 6
CSV_HEADER = (
    *("frame", "time_s", "file", "tag_ids"),
    *("x_m", "y_m", "z_m", "qw", "qx", "qy", "qz", "range_m", "tracker_ms"),
)

Record = dict[str, Any]


def frame_record(picture: Picture, seen: Seen) -> Record:
    """Holds no timing, so the same footage gives the same lines."""
    record: Record = {"frame": picture.index, "time_s": round(picture.time, DIGITS)}
    if picture.file is not None:
        record["file"] = picture.file
    record["tags"] = [
        {"id": tag.id, "corners": [[round(x, PIXEL_DIGITS), round(y, PIXEL_DIGITS)] for x, y in tag.corners]}
        for tag in seen.sighting.tags
    ]
    for tag, pose in zip(record["tags"], seen.tag_poses, strict=False):
        tag |= _pose_record(pose)
    record["pad"] = seen.pose and _pose_record(seen.pose)
    if seen.sighting.pad:
        record["pad"]["decoded"] = seen.sighting.pad.decoded
    if seen.pose_tag is not None:
        record["pad"]["tag"] = seen.pose_tag
    if seen.repeated:
        record["repeated"] = True
    return record


def csv_row(record: Record, seen: Seen) -> list[object]:
    pose: list[object] = [None] * 8
    if pad := record["pad"]:
        pose = [*pad["position_m"], *pad["quaternion_wxyz"], round(norm(pad["position_m"]), DIGITS)]
    ids = " ".join(str(tag["id"]) for tag in record["tags"])
    return [record["frame"], record["time_s"], record.get("file"), ids, *pose, round(seen.seconds * 1000, 3)]


def _pose_record(pose: Pose) -> Record:
    sign = -1 if pose.rotation[0] < 0 else 1
    return {
        "position_m": [round(value, DIGITS) for value in pose.position],
        "quaternion_wxyz": [round(sign * value, DIGITS) for value in pose.rotation],
    }
