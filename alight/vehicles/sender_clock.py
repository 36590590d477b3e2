"""Puts a sender's time stamps on our clock, with no help from the sender."""

import math

FASTEST_DRIFT = 1.001


class SenderClock:
    """Takes the quickest delivery so far as instant, so that a message held up on the way shows its age."""

    def __init__(self) -> None:
        self._stamp = math.inf
        self._time = 0.0

    def when(self, stamp: float, arrival_time: float) -> float:
        elapsed, self._stamp = stamp - self._stamp, stamp
        restarted = elapsed <= 0
        self._time = arrival_time if restarted else min(self._time + elapsed * FASTEST_DRIFT, arrival_time)
        return self._time
