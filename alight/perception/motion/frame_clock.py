"""Cameras expose at a steady rate, but their frames arrive unevenly. This takes the unevenness out."""

from alight.frames import clip

MEMORY = 60
RESTART_AFTER = 0.3
"""Seconds off the schedule at which a frame counts as the first of a new stream."""


class FrameClock:
    """Fits a line through arrival time against frame number, over about `MEMORY` frames."""

    def __init__(self) -> None:
        self.period = 1 / 30
        self.jitter = 0.005
        self._count = 0
        self._frame = 0
        self._time = 0.0

    def steady_time(self, frame: int, arrival_time: float) -> float:
        """When the frame would have arrived, had its delay been the average."""
        steps = frame - self._frame
        expected = self._time + steps * self.period
        late = arrival_time - expected
        if not self._count or steps <= 0 or abs(late) > RESTART_AFTER:
            self._count, self._time = 1, arrival_time
        else:
            count = self._count = min(self._count + 1, MEMORY)
            self._time = expected + late * 2 * (2 * count - 1) / (count * (count + 1))
            self.period = clip(self.period + late * 6 / (count * (count + 1) * steps), 0.002, 1.0)
            self.jitter += (abs(late) - self.jitter) / count
        self._frame = frame
        return self._time
