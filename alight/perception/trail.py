"""Where the pad has been in the last frames, and so where to look next."""

import math

from alight.frames import ZERO, Pose, add, scale, subtract
from alight.messages import Frame, Hint, PadFix

MEMORY = 1.5
"""Seconds for which the last fix is worth looking near."""
LONGEST_BRIDGE = 10.0
"""Seconds for which the pad's picture alone may carry the track."""
STEADY_FRAMES = 4
"""Motion in the image is carried on for so many frames. Frames are counted, as their arrival times jitter."""


class Trail:
    def __init__(self) -> None:
        self._pose: Pose | None = None
        self._drift = ZERO
        self._index = 0
        self._fixed_at = self._decoded_at = -math.inf
        self._hint_was_better = True

    def guesses(self, frame: Frame, hint: Hint | None) -> list[Pose]:
        """Values of `camera_from_pad`, starting with the source that came closer last time."""
        guesses = [self._carried(frame), hint.camera_from_pad if hint else None]
        return [guess for guess in (guesses[::-1] if self._hint_was_better else guesses) if guess]

    def is_warm(self, frame: Frame) -> bool:
        now = frame.arrival_time
        return now - self._fixed_at < MEMORY and now - self._decoded_at < LONGEST_BRIDGE

    def extend(self, frame: Frame, fix: PadFix, hint: Hint | None) -> None:
        place, carried = fix.camera_from_pad.position, self._carried(frame)
        if hint and carried:
            own_miss = math.dist(carried.position, place)
            self._hint_was_better = math.dist(hint.camera_from_pad.position, place) < own_miss
        frames = frame.index - self._index
        steady = self._pose and 0 < frames <= STEADY_FRAMES
        self._drift = (
            scale(subtract(place, self._pose.position), 1 / frames) if self._pose and steady else ZERO
        )
        self._pose, self._index, self._fixed_at = fix.camera_from_pad, frame.index, frame.arrival_time
        if fix.decoded:
            self._decoded_at = frame.arrival_time

    def _carried(self, frame: Frame) -> Pose | None:
        if self._pose is None or frame.arrival_time - self._fixed_at > MEMORY:
            return None
        frames = min(frame.index - self._index, STEADY_FRAMES)
        return Pose(add(self._pose.position, scale(self._drift, frames)), self._pose.rotation)
