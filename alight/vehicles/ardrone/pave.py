"""Parrot Video Encapsulation: a header before each H.264 frame on a TCP stream."""

import struct
from dataclasses import dataclass

SIGNATURE = b"PaVE"
HEADER = struct.Struct("<4sBBHI4HII2xB")
"""Signature, version, codec, header size, payload size, coded and shown size, number, time and frame type."""
H264 = 4
IDR_FRAME = 1
P_FRAME = 3
LARGEST_HEADER = 256
LARGEST_PAYLOAD = 1 << 20


@dataclass(frozen=True, slots=True)
class PaveFrame:
    number: int
    stamp: float
    """Seconds on the camera's clock, which is not the navdata's."""
    is_key: bool
    payload: bytes


class PaveParser:
    """Takes the stream in pieces of any size. After damage it finds the next header."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[PaveFrame]:
        self._buffer += data
        frames = []
        while self._seek_header():
            _, _, codec, header_size, payload_size, *_, number, stamp, kind = HEADER.unpack_from(self._buffer)
            plausible = HEADER.size <= header_size <= LARGEST_HEADER and 0 < payload_size <= LARGEST_PAYLOAD
            if codec != H264 or not plausible:
                del self._buffer[: len(SIGNATURE)]
                continue
            end = header_size + payload_size
            if len(self._buffer) < end:
                break
            payload = bytes(self._buffer[header_size:end])
            frames.append(PaveFrame(number, stamp / 1000, kind == IDR_FRAME, payload))
            del self._buffer[:end]
        return frames

    def _seek_header(self) -> bool:
        start = self._buffer.find(SIGNATURE)
        del self._buffer[: start if start >= 0 else 1 - len(SIGNATURE)]
        return len(self._buffer) >= HEADER.size
