"""Turns key presses into sticks. A terminal reports no key's release, so each press is a lasting nudge."""

from collections.abc import Callable
from dataclasses import replace

from alight.configs.settings import Settings
from alight.frames import clip
from alight.messages import Decision, Sticks
from alight.mission.states import EXPLORE, FOLLOW, MANUAL, PREFLIGHT, REACQUIRE, TAKEOFF, TRACK, within
from alight.runtime.learning.demonstrations import HAND_BACK_HEIGHT, pad_as_seen

NUDGE = 0.2
NUDGES = {
    "w": ("forward", NUDGE),
    "s": ("forward", -NUDGE),
    "a": ("left", NUDGE),
    "d": ("left", -NUDGE),
    "r": ("climb_rate", NUDGE),
    "f": ("climb_rate", -NUDGE),
    "q": ("yaw_rate", NUDGE),
    "e": ("yaw_rate", -NUDGE),
}
TOP_RATE = 1.0
"""Of climb in m/s, and of yaw in rad/s."""


class Hands:
    """The mission takes off and searches. The person takes over once it follows the pad, or on any nudge."""

    def __init__(self, settings: Settings, keys: Callable[[], str], abort: Callable[[], None]) -> None:
        self.settings = settings
        self.sticks: Sticks | None = None
        self.last: Decision | None = None
        self._keys = keys
        self._abort = abort
        self._offer_due = True

    def __call__(self, last: Decision | None) -> Sticks | None:
        self.last = last
        if last and last.mode == FOLLOW and self._offer_due:
            self._take(self._matching_pad())
        for key in self._keys():
            self._press(key)
        if not last or not within(last.mode, EXPLORE, REACQUIRE, TRACK, MANUAL) or self._about_to_touch():
            self.sticks = None
        return self.sticks

    def _press(self, key: str) -> None:
        if key in NUDGES:
            axis, nudge = NUDGES[key]
            sticks = self.sticks or self._matching_pad()
            limit = self.settings.safety.max_speed if axis in ("forward", "left") else TOP_RATE
            self._take(
                replace(sticks, **{axis: clip(round(getattr(sticks, axis) + nudge, 3), -limit, limit)})
            )
        elif key == " ":
            self._take(self._matching_pad())
        elif key == "h":
            self._take(Sticks())
        elif key == "l":
            self._take(None)
        elif key == "x":
            self._take(None)
            self._abort()

    def _about_to_touch(self) -> bool:
        """Only the mission can tell contact and stop the motors, so the touchdown is its job."""
        seen = pad_as_seen(self.last, self.settings) if self.last else None
        sinking = self.sticks is not None and self.sticks.climb_rate < 0
        return sinking and seen is not None and seen.height < HAND_BACK_HEIGHT

    def _take(self, sticks: Sticks | None) -> None:
        self.sticks = sticks
        self._offer_due = self._offer_due and bool(self.last and within(self.last.mode, PREFLIGHT, TAKEOFF))

    def _matching_pad(self) -> Sticks:
        seen = pad_as_seen(self.last, self.settings) if self.last else None
        return Sticks(seen.velocity.real, seen.velocity.imag) if seen else Sticks()
