"""A mission's `script`, played as if on the sticks."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from alight.configs.settings import ScriptStep
from alight.messages import Sticks


class Script:
    def __init__(self, steps: Sequence[ScriptStep]) -> None:
        self._sticks = [Sticks(step.forward, step.left, step.climb_rate, step.yaw_rate) for step in steps]
        self._ends = list(accumulate(step.duration for step in steps))

    def sticks(self, elapsed: float) -> Sticks | None:
        step = bisect_right(self._ends, elapsed)
        return self._sticks[step] if step < len(self._sticks) else None
