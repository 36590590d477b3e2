"""Signs that the vehicle stands on the ground, where no camera measures its height."""

import math
from collections import deque
from itertools import pairwise
from typing import NamedTuple

from alight.frames import GRAVITY, rotate
from alight.messages import Capabilities, Telemetry
from alight.mission.contact import JOLT

MOST_SAMPLES = 500
LONGEST_GAP = 0.12
STALL_TIME = 0.3
"""A gust can hold up a slow descent for less."""
STALLED_SHARE = 0.4
IMPACT_WITHIN, SMOOTH_FOR = 0.4, 1.0
SMOOTH_SHARE = 0.6
SLOW_SINK = 0.8
"""From any faster, the vehicle's own braking could feel like an impact."""
PRESS_IN_LAGS = 1.1
BORNE_SINK = 0.45
"""A vehicle in the air would by then have gained twice this."""


class Sample(NamedTuple):
    time: float
    sink: float
    asked_sink: float
    lift: float
    """The upward acceleration that the accelerometer felt, or NaN."""

    @property
    def descending(self) -> bool:
        return self.sink > STALLED_SHARE * self.asked_sink > 0


class GroundSense:
    def __init__(self, capabilities: Capabilities) -> None:
        self._press_time = capabilities.command_delay + PRESS_IN_LAGS * capabilities.climb_lag
        self._can_tell = capabilities.max_descent >= 3 * BORNE_SINK
        """A vehicle that descends only slowly looks borne even in the air."""
        self._samples: deque[Sample] = deque(maxlen=MOST_SAMPLES)

    def update(self, sample: Telemetry, asked_climb_rate: float) -> None:
        force = sample.specific_force
        lift = rotate(sample.world_from_body, force)[2] - GRAVITY if force else math.nan
        self._samples.append(Sample(sample.time, -sample.velocity[2], -asked_climb_rate, lift))

    @property
    def stalled(self) -> bool:
        """A descent that was under way has stopped, though it is still asked for."""
        start = self._samples[-1].time - STALL_TIME if self._samples else math.inf
        recent = self._between(start, math.inf)
        held_up = len(recent) > 1 and all(one.asked_sink > 0 and not one.descending for one in recent)
        return held_up and any(one.descending for one in self._between(start - STALL_TIME, start))

    def certain(self, pressed_at: float) -> bool:
        """A slow, smooth descent ended in an impact, and pressing down since has not made it fall."""
        return self._can_tell and self._struck(pressed_at) and self._borne(pressed_at)

    def _struck(self, time: float) -> bool:
        impact = self._between(time - IMPACT_WITHIN, time)
        before = self._between(time - IMPACT_WITHIN - SMOOTH_FOR, time - IMPACT_WITHIN)
        if not (impact and before):
            return False
        peak = max(one.lift for one in impact)
        smooth = all(abs(one.lift) < SMOOTH_SHARE * peak and one.sink < SLOW_SINK for one in before)
        return JOLT < peak < math.inf and smooth

    def _borne(self, since: float) -> bool:
        """By the vehicle's velocity, and again by its accelerometer alone."""
        pressed = self._between(since, math.inf)
        times = [since, *(one.time for one in pressed)]
        if times[-1] - since < self._press_time or any(b - a > LONGEST_GAP for a, b in pairwise(times)):
            return False
        gained = sum(one.lift for one in pressed) * (times[-1] - since) / len(pressed)
        return abs(gained) < BORNE_SINK and all(one.sink < BORNE_SINK for one in pressed)

    def _between(self, start: float, end: float) -> list[Sample]:
        return [one for one in self._samples if start < one.time <= end]
