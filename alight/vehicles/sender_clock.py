"""Puts a sender's time stamps on our clock, with no help from the sender."""

import math

FASTEST_DRIFT = 1.001
LONGEST_FRAME_HOLD = 0.12
"""For video. A lasting delay beyond this is left to the core, which measures it."""


class SenderClock:
    """Takes the quickest delivery so far as instant, so that a message held up on the way shows its age."""

    def __init__(self, longest_hold: float = math.inf) -> None:
        """A message that seems older than `longest_hold` is taken to show that the link has become slower."""
        self._longest_hold = longest_hold
        self._stamp = math.inf
        self._time = 0.0

    def when(self, stamp: float, arrival_time: float) -> float:
        elapsed, self._stamp = stamp - self._stamp, stamp
        restarted = elapsed <= 0
        self._time = arrival_time if restarted else min(self._time + elapsed * FASTEST_DRIFT, arrival_time)
        return max(self._time, arrival_time - self._longest_hold)
