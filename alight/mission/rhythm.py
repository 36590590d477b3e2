"""Tells when a platform that keeps manoeuvring is least likely to begin another manoeuvre."""

import math

SUDDEN = 0.6
"""m/s² of change in acceleration."""
SAME_MANOEUVRE = 1.2
"""Changes within this many seconds are one manoeuvre. A new track takes as long to settle."""
SHORTEST_HOLD, LONGEST_HOLD = 2.0, 3.0
"""Seconds for which a new course is trusted to be held: by any driver, and by one who did so last time."""
STEERED = 0.7
"""The sideways share of such a change."""
STEADY_AFTER = 6.0


class Rhythm:
    """It keeps its own time, which passes only while the pad is watched."""

    def __init__(self) -> None:
        self._watched = self._last = 0.0
        self._steered = False
        self._hold = 0.0
        """Between the last two manoeuvres."""

    def watch(self, change: complex, velocity: complex, dt: float) -> None:
        """`change` is how far the deck's acceleration has just strayed from its usual."""
        self._watched += dt
        if abs(change) > SUDDEN and self._watched - self._last > SAME_MANOEUVRE:
            # Speeding up ends by itself when the speed is reached. Only steering is surely a new decision.
            self._steered = abs((change * velocity.conjugate()).imag) > STEERED * abs(change * velocity)
            self._hold = self._watched - self._last if self._last else 0.0
            self._last = self._watched

    @property
    def sure_lull(self) -> float:
        """The seconds that are all but certainly left before the next manoeuvre."""
        return self._left_of(SHORTEST_HOLD if self._steered else 0.0)

    @property
    def likely_lull(self) -> float:
        return self._left_of(min(self._hold, LONGEST_HOLD))

    def _left_of(self, hold: float) -> float:
        quiet_for = self._watched - self._last
        return math.inf if quiet_for > STEADY_AFTER else hold - quiet_for
