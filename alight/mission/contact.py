"""Signs of contact that the vehicle feels, independent of the camera's height."""

import math

from alight.frames import clip
from alight.messages import Telemetry

JOLT = 3.5
"""m/s² along the thrust axis, above its recent mean and what the rotors were asked to add."""
JOLTING_SINK, SOFTEST_JOLT = 0.5, 0.5
"""A slower descent ends in a softer jolt, which still counts down to this share."""
MEAN_TIME = 0.15
CHECKED_SHARE, STALLED_SHARE = 0.6, 0.3
"""Shares of the descent that was asked for. A jolt that does not check the descent is only vibration."""
STALL_TIME, SLOW_STALL_TIME = 0.08, 0.35
ABRUPT = 0.05
"""A deck stops a descent within this many seconds. An updraught takes longer, and is soon flown through."""
FRESH_FOR = 0.15


class ContactSense:
    def __init__(self, climb_lag: float) -> None:
        self.firmness = 1.0
        """The share of a full jolt that is being felt for."""
        self._climb_lag = climb_lag
        self._own_braking = 0.0
        self._mean_force: float | None = None
        self._time = self._jolted_at = self._unchecked_at = -math.inf
        self._sinking_at = math.inf
        """Infinite until a descent is under way: one that is only starting has not stalled."""
        self._checked = False

    def update(self, sample: Telemetry, surface_climb_rate: float, asked_climb_rate: float) -> None:
        dt, self._time = sample.time - self._time, sample.time
        asked_sink = surface_climb_rate - asked_climb_rate
        self.firmness = clip(asked_sink / JOLTING_SINK, SOFTEST_JOLT, 1.0)
        if sample.specific_force and math.isfinite(force := sample.specific_force[2]):
            mean = force if self._mean_force is None else self._mean_force
            if force - mean > JOLT * self.firmness + self._own_braking:
                self._jolted_at = sample.time
            self._mean_force = mean + (force - mean) * -math.expm1(-dt / MEAN_TIME)
        braking = (asked_climb_rate - sample.velocity[2]) / self._climb_lag
        self._own_braking = max(braking, self._own_braking * math.exp(-dt / MEAN_TIME))
        sink = surface_climb_rate - sample.velocity[2]
        self._checked = sink < CHECKED_SHARE * asked_sink and asked_sink > 0
        if not self._checked:
            self._unchecked_at = sample.time
        if asked_sink <= 0:
            self._sinking_at = math.inf
        elif sink > STALLED_SHARE * asked_sink:
            self._sinking_at = sample.time

    @property
    def jolted(self) -> bool:
        return self._checked and self._time - self._jolted_at < FRESH_FOR

    @property
    def held_up(self) -> bool:
        """By the deck, or by an updraught."""
        return self._time - self._sinking_at > STALL_TIME

    @property
    def stalled(self) -> bool:
        abrupt = self._sinking_at - self._unchecked_at < ABRUPT
        return self.held_up and (abrupt or self._time - self._sinking_at > SLOW_STALL_TIME)
