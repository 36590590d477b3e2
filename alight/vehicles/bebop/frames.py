"""ARNetwork frames, several to a datagram."""

import struct
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

HEADER = struct.Struct("<BBBI")
MESSAGE_ID = struct.Struct("<BBH")
ACKNOWLEDGEMENT_OFFSET = 128
"""A frame on buffer n is acknowledged on buffer n + 128."""
REORDERING = 10


class Kind(IntEnum):
    ACKNOWLEDGEMENT = 1
    DATA = 2
    DATA_TO_ACKNOWLEDGE = 4


class Buffer(IntEnum):
    PING = 0
    STICKS = 10
    COMMANDS = 11
    EMERGENCY = 12
    EVENTS = 126
    TELEMETRY = 127


class NetworkFrame(NamedTuple):
    kind: int
    buffer: int
    sequence: int
    payload: bytes


def split_frames(datagram: bytes) -> Iterator[NetworkFrame]:
    """Stops at the first frame whose size cannot be right."""
    offset = 0
    while offset + HEADER.size <= len(datagram):
        kind, buffer, sequence, size = HEADER.unpack_from(datagram, offset)
        if not HEADER.size <= size <= len(datagram) - offset:
            return
        yield NetworkFrame(kind, buffer, sequence, datagram[offset + HEADER.size : offset + size])
        offset += size


class SequenceFilter:
    """Drops repeats and latecomers, buffer by buffer, as Parrot's own library does."""

    def __init__(self) -> None:
        self._newest: dict[int, int] = {}

    def is_new(self, frame: NetworkFrame) -> bool:
        newest = self._newest.get(frame.buffer)
        if newest is not None and (newest - frame.sequence) % 256 <= REORDERING:
            return False
        self._newest[frame.buffer] = frame.sequence
        return True
