"""Puts the autopilot's time stamps on our clock."""

import math
from collections import deque

from alight.vehicles.sender_clock import SenderClock

EXCHANGES_KEPT = 50
LONGEST_ROUND_TRIP = 1.0


class ClockSync:
    """Trusts the quickest recent TIMESYNC exchange, whose error is at most half its round trip.

    An autopilot that does not answer TIMESYNC is timed by its quickest message instead.
    """

    def __init__(self) -> None:
        self._exchanges: deque[tuple[float, float]] = deque(maxlen=EXCHANGES_KEPT)
        self._one_way = SenderClock()
        self._newest = -math.inf
        self._offset = 0.0
        self.round_trip: float | None = None

    def exchanged(self, asked_at: float, their_time: float, arrival: float) -> None:
        if 0 <= arrival - asked_at <= LONGEST_ROUND_TRIP:
            self._exchanges.append((arrival - asked_at, (asked_at + arrival) / 2 - their_time))
            self.round_trip, self._offset = min(self._exchanges)

    def ours(self, their_time: float, arrival: float) -> float:
        if self.round_trip is None and their_time > self._newest:
            self._newest = their_time
            self._offset = self._one_way.when(their_time, arrival) - their_time
        return min(their_time + self._offset, arrival)
