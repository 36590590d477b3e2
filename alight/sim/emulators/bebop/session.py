"""The vehicle's end of ARNetwork, for one controller."""

import math
import socket
import struct
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from alight.sim.emulators.emulator import Every
from alight.sim.emulators.ports import Address
from alight.vehicles.bebop.connection import RETRY_PERIOD, SENDS_PER_COMMAND
from alight.vehicles.bebop.frames import (
    ACKNOWLEDGEMENT_OFFSET,
    HEADER,
    Buffer,
    Kind,
    SequenceFilter,
    split_frames,
)

PING_PERIOD = 0.5
LINK_LOST_SILENCE = 5.0
PING = struct.Struct("<d")


class Session:
    def __init__(self, endpoint: socket.socket, controller: Address, now: float) -> None:
        self._endpoint = endpoint
        self._controller = controller
        self._heard_at = now
        self._filter = SequenceFilter()
        self._sequences: Counter[int] = Counter()
        self._ping = Every(PING_PERIOD)
        self._event = b""
        self._event_sends = 0
        self._event_sent_at = -math.inf

    def is_lost(self, now: float) -> bool:
        return now - self._heard_at > LINK_LOST_SILENCE

    def commands_in(self, datagram: bytes, now: float) -> Iterator[bytes]:
        for frame in split_frames(datagram):
            self._heard_at = now
            if frame.kind == Kind.ACKNOWLEDGEMENT:
                if (
                    frame.buffer == Buffer.EVENTS + ACKNOWLEDGEMENT_OFFSET
                    and frame.payload == self._event[2:3]
                ):
                    self._event = b""
            elif frame.buffer in (Buffer.STICKS, Buffer.COMMANDS, Buffer.EMERGENCY):
                if frame.kind == Kind.DATA_TO_ACKNOWLEDGE:
                    buffer = frame.buffer + ACKNOWLEDGEMENT_OFFSET
                    self._send(self._frame(Kind.ACKNOWLEDGEMENT, buffer, bytes([frame.sequence])))
                if self._filter.is_new(frame):
                    yield frame.payload

    def send_telemetry(self, payloads: Iterable[bytes]) -> None:
        self._send(b"".join(self._frame(Kind.DATA, Buffer.TELEMETRY, payload) for payload in payloads))

    def tend(self, events: deque[bytes], now: float) -> None:
        """Pings, and sends the events one at a time, each until it is acknowledged."""
        if self._ping.due(now):
            self._send(self._frame(Kind.DATA, Buffer.PING, PING.pack(now)))
        if events and (not self._event or self._event_sends == SENDS_PER_COMMAND):
            self._event = self._frame(Kind.DATA_TO_ACKNOWLEDGE, Buffer.EVENTS, events.popleft())
            self._event_sends, self._event_sent_at = 0, -math.inf
        if (
            self._event
            and self._event_sends < SENDS_PER_COMMAND
            and now - self._event_sent_at >= RETRY_PERIOD
        ):
            self._event_sends, self._event_sent_at = self._event_sends + 1, now
            self._send(self._event)

    def _frame(self, kind: Kind, buffer: int, payload: bytes) -> bytes:
        self._sequences[buffer] += 1
        return HEADER.pack(kind, buffer, self._sequences[buffer] % 256, HEADER.size + len(payload)) + payload

    def _send(self, datagram: bytes) -> None:
        self._endpoint.sendto(datagram, self._controller)
