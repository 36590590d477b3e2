"""Who is flying, as the heartbeats tell it."""

import math

from pymavlink.dialects.v20 import common as mavlink

from alight.vehicles.mavlink.transport import Message

MODE_CHANGE_TIME = 0.5


class ModeWatch:
    """A takeover shows only as a change of mode, and it is final even if the mode comes back."""

    def __init__(self, our_mode: int) -> None:
        self._our_mode = our_mode
        self._granted_at = math.inf
        self.heard_at = -math.inf
        self.asked = False
        self.in_our_mode = False
        self.armed = False
        self.disarmed_since_asked = False
        self.taken = False

    def grant(self, time: float) -> None:
        """The autopilot accepted our mode. Another one after this is someone's choice, not a lost request."""
        self._granted_at = min(self._granted_at, time + MODE_CHANGE_TIME)

    def hear(self, heartbeat: Message, arrival: float) -> None:
        armed = bool(heartbeat.base_mode & mavlink.MAV_MODE_FLAG_SAFETY_ARMED)
        self.disarmed_since_asked |= self.asked and self.armed and not armed
        self.armed = armed
        self.in_our_mode = heartbeat.custom_mode == self._our_mode
        self.heard_at = arrival
        if self.in_our_mode and self.asked:
            self._granted_at = min(self._granted_at, arrival)
        # PX4 leaves Offboard by itself when it disarms.
        elif arrival > self._granted_at and not self.disarmed_since_asked:
            self.taken = True
