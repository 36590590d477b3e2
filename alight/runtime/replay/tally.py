"""The figures of a replay. It keeps a few numbers for each frame, and never a picture."""

import math
from array import array
from collections import Counter
from dataclasses import dataclass

import numpy as np

from alight.perception.camera import Floats
from alight.runtime.replay.reading import Seen

COLUMNS = 8
TIME, DETECTED, MILLISECONDS, REPEATED, POSE_TAG = range(5)
POSITION = slice(5, 8)
NOWHERE = (math.nan,) * 3
LISTED_GAPS = 10


@dataclass(frozen=True)
class Gap:
    """A run of frames without the pad, between two that have it."""

    start_s: float
    duration_s: float
    frames: int


@dataclass(frozen=True)
class Figures:
    frames: int
    detected_frames: int
    """Those with the pad's pose; where no pose can be had, those with a tag."""
    detection_rate: float
    duration_s: float
    gaps: int
    longest_gaps: list[Gap]
    nearest_m: float | None
    furthest_m: float | None
    jitter_m: float | None
    """The median of the noise in position, taken from each frame's distance to its neighbours' line."""
    tracker_ms_median: float
    tracker_ms_p95: float
    frames_by_tag: dict[int, int]


class Tally:
    def __init__(self, gives_pose: bool, continuous: bool) -> None:
        self.continuous = continuous
        self._gives_pose = gives_pose
        self._values = array("d")
        self._tags: Counter[int] = Counter()

    def add(self, time: float, seen: Seen) -> None:
        detected = bool(seen.pose if self._gives_pose else seen.sighting.tags)
        self._values.extend((time, detected, seen.seconds * 1000, seen.repeated, seen.pose_tag or 0))
        self._values.extend(seen.pose.position if seen.pose else NOWHERE)
        self._tags.update({tag.id for tag in seen.sighting.tags})

    @property
    def table(self) -> Floats:
        return np.frombuffer(self._values).reshape(-1, COLUMNS)

    @property
    def ranges(self) -> Floats:
        return np.linalg.norm(self.table[:, POSITION], axis=1)

    def figures(self) -> Figures:
        table, ranges = self.table, self.ranges[np.isfinite(self.ranges)]
        gaps = self._gaps() if self.continuous else []
        spent = np.sort(table[table[:, REPEATED] == 0, MILLISECONDS])
        return Figures(
            frames=len(table),
            detected_frames=int(table[:, DETECTED].sum()),
            detection_rate=float(table[:, DETECTED].mean()),
            duration_s=float(table[-1, TIME] - table[0, TIME]),
            gaps=len(gaps),
            longest_gaps=sorted(gaps, key=lambda gap: -gap.duration_s)[:LISTED_GAPS],
            nearest_m=float(ranges.min()) if len(ranges) else None,
            furthest_m=float(ranges.max()) if len(ranges) else None,
            jitter_m=self._jitter() if self.continuous else None,
            tracker_ms_median=_quantile(spent, 0.5),
            tracker_ms_p95=_quantile(spent, 0.95),
            frames_by_tag=dict(sorted(self._tags.items())),
        )

    def _gaps(self) -> list[Gap]:
        times, detected = self.table[:, TIME], np.flatnonzero(self.table[:, DETECTED])
        breaks = np.flatnonzero(np.diff(detected) > 1)
        spans = zip((detected[breaks] + 1).tolist(), detected[breaks + 1].tolist(), strict=True)
        return [
            Gap(float(times[lost]), float(times[back] - times[lost]), back - lost) for lost, back in spans
        ]

    def _jitter(self) -> float | None:
        fresh = self.table[self.table[:, REPEATED] == 0]
        before, middle, after = fresh[:-2], fresh[1:-1], fresh[2:]
        one_thing = (before[:, POSE_TAG] == middle[:, POSE_TAG]) & (after[:, POSE_TAG] == middle[:, POSE_TAG])
        with np.errstate(all="ignore"):
            share = ((middle[:, TIME] - before[:, TIME]) / (after[:, TIME] - before[:, TIME]))[:, None]
            off_line = middle[:, POSITION] - (1 - share) * before[:, POSITION] - share * after[:, POSITION]
            # The neighbours are noisy too, which widens the distance by this much.
            noise = np.linalg.norm(off_line / np.sqrt(1 + share**2 + (1 - share) ** 2), axis=1)
        noise = np.sort(noise[one_thing & np.isfinite(noise)])
        return _quantile(noise, 0.5) if len(noise) else None


def _quantile(ordered: Floats, share: float) -> float:
    return float(ordered[int(share * len(ordered))])
