"""Cameras expose at a steady rate, but their frames arrive unevenly. This takes the unevenness out."""

import math

from alight.frames import clip

MEMORY = 200
SHORT_MEMORY = 2
RESTART_AFTER = 0.5
"""Seconds off the schedule at which a frame counts as the first of a new stream."""
CLEARLY_BETTER = 0.8
SETTLED = 15
PAUSE = 6.0
"""In multiples of the mean lateness."""
NEW_RATE_AFTER = 3
"""So many pauses in a row are a camera that has changed its rate."""


class _Schedule:
    """A line through arrival time against frame number."""

    def __init__(self, memory: int) -> None:
        self.memory = memory
        self.time = 0.0
        self.late = 0.0
        self.mean_late = 0.005

    def follow(self, arrival_time: float, elapsed: float, count: int) -> None:
        remembered = min(count, self.memory)
        self.late = arrival_time - self.time - elapsed
        self.time = arrival_time - self.late * (
            1 - 2 * (2 * remembered - 1) / (remembered * (remembered + 1))
        )
        if count > 2:
            self.mean_late += (abs(self.late) - self.mean_late) / min(count, 30)


class FrameClock:
    """Frames lost on the way leave no gap in the numbering, and no steady schedule fits such a stream.

    So a long schedule and a short one run side by side, and the one that has been predicting better is used.
    """

    def __init__(self) -> None:
        self.doubt = 0.0
        """The standard deviation of the latest time given."""
        self._period = 1 / 30
        self._long, self._short = _Schedule(MEMORY), _Schedule(SHORT_MEMORY)
        self._count = 0
        self._frame = 0
        self._pauses = 0

    def steady_time(self, frame: int, arrival_time: float) -> float:
        """When the frame would have arrived, had its delay been the average."""
        steps, self._frame = frame - self._frame, frame
        late = arrival_time - self._short.time - steps * self._period
        if steps <= 0 or abs(late) > RESTART_AFTER or self._pauses > NEW_RATE_AFTER:
            self._count = 0
        lost = self._lost_frames(late)
        self._pauses = self._pauses + 1 if lost else 0
        elapsed = (steps + lost) * self._period
        self._count += 1
        self._long.follow(arrival_time, elapsed, self._count)
        self._short.follow(arrival_time, elapsed, self._count)
        if (count := min(self._count, MEMORY)) > 1:
            self._period = clip(
                self._period + self._long.late * 6 / (count * (count + 1) * steps), 0.002, 1.0
            )
        best = self._short if self._short.mean_late < CLEARLY_BETTER * self._long.mean_late else self._long
        usual = best.mean_late / (3 if best is self._long else 1)
        unusual = max(0.0, min(abs(best.late), 1.0) - 2.5 * best.mean_late)
        self.doubt = math.hypot(usual, unusual, lost * self._period)
        return best.time

    def _lost_frames(self, late: float) -> int:
        """In a pause far longer than the usual unevenness. Frames that were only held up then count back."""
        sure = self._count > SETTLED and abs(late) > PAUSE * self._long.mean_late + self._period / 2
        return round(late / self._period) if sure else 0
