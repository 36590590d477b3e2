"""Raises the alarm at the first sign that the deck has begun a manoeuvre.

A needless go-around costs seconds and a late one the vehicle, so it starts out nervous. A noisy vehicle would
then never land, so each alarm that the deck does not bear out makes it less so.
"""

from alight.frames import horizontal
from alight.messages import PadEstimate

FIRST_THRESHOLD, HIGHEST_THRESHOLD = 0.22, 0.9
CHECKED_AFTER = 0.6
STALE = 0.3
REAL_CHANGE = 0.25
"""m/s by which a real manoeuvre has changed the deck's velocity by then."""
MARGIN = 0.3
"""After a false alarm the threshold lies this share of the way from that alarm's peak to certainty."""


class ManoeuvreAlarm:
    def __init__(self) -> None:
        self.raised = False
        self._threshold = FIRST_THRESHOLD
        self._peak = 0.0
        self._suspected: tuple[float, complex] | None = None
        """When the last alarm is to be checked, and the deck's velocity by then if it was false."""
        self._steady_acceleration = 0j

    def watch(self, pad: PadEstimate, time: float, near: bool) -> None:
        """Alarms from afar teach nothing, since the picture is noisier there."""
        was_raised, self.raised = self.raised, pad.manoeuvring > self._threshold
        velocity = horizontal(pad.velocity)
        if self._suspected:
            due, unchanged = self._suspected
            self._peak = max(self._peak, pad.manoeuvring)
            if time >= due:
                self._suspected = None
                if abs(velocity - unchanged) < REAL_CHANGE and time - due + pad.unseen_for < STALE:
                    self._threshold = min(self._peak + MARGIN * (1 - self._peak), HIGHEST_THRESHOLD)
        elif not self.raised:
            self._steady_acceleration = horizontal(pad.acceleration)
        elif near and not was_raised:
            self._peak = pad.manoeuvring
            self._suspected = (time + CHECKED_AFTER, velocity + self._steady_acceleration * CHECKED_AFTER)
