"""The messages that the emulator knows. The adapter takes its own from pyparrot, so each checks the other."""

import struct
from enum import Enum
from typing import Any

from alight.vehicles.bebop.frames import MESSAGE_ID


class Message(Enum):
    """Project, class and command numbers, and the layout of the arguments."""

    ALL_SETTINGS = (0, 2, 0, "")
    ALL_SETTINGS_SENT = (0, 3, 0, "")
    ALL_STATES = (0, 4, 0, "")
    ALL_STATES_SENT = (0, 5, 0, "")
    BATTERY = (0, 5, 1, "B")
    TAKE_OFF = (1, 0, 1, "")
    STICKS = (1, 0, 2, "B4bI")
    LAND = (1, 0, 3, "")
    EMERGENCY = (1, 0, 4, "")
    AIM_IN_WHOLE_DEGREES = (1, 1, 0, "2b")
    AIM = (1, 1, 1, "2f")
    SET_MAX_ALTITUDE = (1, 2, 0, "f")
    SET_MAX_TILT = (1, 2, 1, "f")
    FLYING_STATE = (1, 4, 1, "I")
    SPEED = (1, 4, 5, "3f")
    ATTITUDE = (1, 4, 6, "3f")
    ALTITUDE = (1, 4, 8, "d")
    MAX_ALTITUDE = (1, 6, 0, "3f")
    MAX_TILT = (1, 6, 1, "3f")
    SET_MAX_VERTICAL_SPEED = (1, 11, 0, "f")
    SET_MAX_ROTATION_SPEED = (1, 11, 1, "f")
    MAX_VERTICAL_SPEED = (1, 12, 0, "3f")
    MAX_ROTATION_SPEED = (1, 12, 1, "3f")
    SET_STABILISATION = (1, 19, 6, "I")
    STABILISATION = (1, 20, 6, "I")
    ENABLE_VIDEO = (1, 21, 0, "B")
    VIDEO_STATE = (1, 22, 0, "I")
    AIMED = (1, 25, 2, "2f")

    def pack(self, *arguments: float) -> bytes:
        *identity, layout = self.value
        return MESSAGE_ID.pack(*identity) + struct.pack(f"<{layout}", *arguments)


_BY_ID = {MESSAGE_ID.pack(*message.value[:3]): message for message in Message}


def unpack(payload: bytes) -> tuple[Message, tuple[Any, ...]] | None:
    if (message := _BY_ID.get(payload[: MESSAGE_ID.size])) is None:
        return None
    layout = struct.Struct(f"<{message.value[3]}")
    arguments = payload[MESSAGE_ID.size :].ljust(layout.size, b"\0")  # pyparrot sends some enums as one byte.
    return message, layout.unpack_from(arguments)
