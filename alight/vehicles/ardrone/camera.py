"""The AR.Drone's video stream."""

import socket
from collections.abc import Generator, Iterable
from contextlib import suppress

import av

from alight.vehicles.ardrone.pave import PaveParser
from alight.vehicles.cameras.newest import Image, ReconnectingCamera
from alight.vehicles.cameras.stream import READ_TIMEOUT, grey
from alight.vehicles.vehicle import Clock

LARGEST_READ = 1 << 20


def decode_pave(stream: Iterable[bytes]) -> Generator[Image, None, None]:
    """Yields the newest whole picture in each piece of the stream, so that a backlog is passed over."""
    parser = PaveParser()
    decoder = av.CodecContext.create("h264", "r")
    decoder.thread_count = 1
    expected = None
    for piece in stream:
        newest = None
        for frame in parser.feed(piece):
            # A frame that builds on one we never had would decode, but into a smear.
            if frame.is_key or frame.number == expected:
                with suppress(av.FFmpegError):
                    for newest in decoder.decode(av.Packet(frame.payload)):  # noqa: B007
                        expected = frame.number + 1
        if newest is not None:
            yield grey(newest)


class PaveCamera(ReconnectingCamera):
    def __init__(self, host: str, port: int, clock: Clock) -> None:
        self._address = (host, port)
        super().__init__(clock)

    def pictures(self) -> Generator[Image, None, None]:
        with socket.create_connection(self._address, READ_TIMEOUT) as connection:
            yield from decode_pave(iter(lambda: connection.recv(LARGEST_READ), b""))
