"""Tells when a platform that keeps manoeuvring is least likely to begin another manoeuvre."""

import math

SAME_MANOEUVRE = 1.2
"""Changes within this many seconds are one manoeuvre. A new track takes as long to settle."""
LONGEST_HOLD = 3.0
"""The most seconds for which a driver is trusted to hold a new course."""
STEADY_AFTER = 6.0


class Rhythm:
    """It keeps its own time, which passes only while the pad is watched."""

    def __init__(self) -> None:
        self._watched = self._last = 0.0
        self._hold = 0.0
        """Between the last two manoeuvres."""

    def watch(self, swerving: bool, dt: float) -> None:
        self._watched += dt
        if swerving and self._watched - self._last > SAME_MANOEUVRE:
            self._hold = self._watched - self._last if self._last else 0.0
            self._last = self._watched

    @property
    def lull(self) -> float:
        """The seconds that are probably left before the next manoeuvre."""
        quiet_for = self._watched - self._last
        if quiet_for > STEADY_AFTER:
            return math.inf
        return min(self._hold, LONGEST_HOLD) - quiet_for
