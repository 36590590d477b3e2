"""Raises the alarm at the first sign that the deck has begun a manoeuvre.

A needless go-around costs seconds and a late one the vehicle, so it starts out nervous. A noisy vehicle would
then never land, so each alarm that the deck does not bear out makes it less so.
"""

import math

from alight.frames import horizontal
from alight.messages import PadEstimate

FIRST_THRESHOLD, HIGHEST_THRESHOLD = 0.15, 0.9
CHECKED_AFTER = 0.6
SWERVE = 1.2
"""m/s². A change of acceleration this large is a manoeuvre more likely than not."""
USUAL_TIME = 0.3
STALE = 0.3
REAL_CHANGE = 0.25
"""m/s by which a real manoeuvre has changed the deck's velocity by then."""
MARGIN = 0.3
"""After a false alarm the threshold lies this share of the way from that alarm's peak to certainty."""


class ManoeuvreAlarm:
    def __init__(self) -> None:
        self.raised = False
        self.change = 0j
        """Of the deck's acceleration, from its usual."""
        self._threshold = FIRST_THRESHOLD
        self._peak = 0.0
        self._time = -math.inf
        self._suspected: tuple[float, complex] | None = None
        """When the last alarm is to be checked, and the deck's velocity by then if it was false."""
        self._usual_acceleration = 0j

    def watch(self, pad: PadEstimate, time: float, near: bool) -> None:
        """Alarms from afar teach nothing, since the picture is noisier there."""
        dt, self._time = time - self._time, time
        change = horizontal(pad.acceleration) - self._usual_acceleration
        self._usual_acceleration += change * -math.expm1(-dt / USUAL_TIME)
        self.change = change if dt < STALE else 0j
        # A turn shows in the pad's yaw, and so in its acceleration, without surprising the track.
        suspicion = max(pad.manoeuvring, -math.expm1(-(abs(self.change / SWERVE) ** 2)))
        was_raised, self.raised = self.raised, suspicion > self._threshold
        velocity = horizontal(pad.velocity)
        if self._suspected:
            due, unchanged = self._suspected
            self._peak = max(self._peak, suspicion)
            if time >= due:
                self._suspected = None
                if abs(velocity - unchanged) < REAL_CHANGE and time - due + pad.unseen_for < STALE:
                    self._threshold = min(self._peak + MARGIN * (1 - self._peak), HIGHEST_THRESHOLD)
        elif near and self.raised and not was_raised:
            self._peak = suspicion
            self._suspected = (time + CHECKED_AFTER, velocity + self._usual_acceleration * CHECKED_AFTER)
