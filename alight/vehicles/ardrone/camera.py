"""The AR.Drone's video stream."""

import socket
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress

import av

from alight.perception.camera import Image
from alight.vehicles.ardrone.pave import PaveParser
from alight.vehicles.cameras.newest import ReconnectingCamera
from alight.vehicles.cameras.stream import READ_TIMEOUT
from alight.vehicles.luma import luma
from alight.vehicles.vehicle import Clock

LARGEST_READ = 1 << 20


def decode_pave(stream: Iterable[bytes]) -> Iterator[tuple[float, Image]]:
    """Each picture, after its time stamp."""
    parser = PaveParser()
    decoder = av.CodecContext.create("h264", "r")
    decoder.thread_count = 1
    expected = None
    for piece in stream:
        for frame in parser.feed(piece):
            # A frame that builds on one we never had would decode, but into a smear.
            if frame.is_key or frame.number == expected:
                with suppress(av.FFmpegError):
                    for picture in decoder.decode(av.Packet(frame.payload)):
                        yield frame.stamp, luma(picture).copy()
                    expected = frame.number + 1


class PaveCamera(ReconnectingCamera):
    def __init__(self, host: str, port: int, clock: Clock) -> None:
        self._address = (host, port)
        super().__init__(clock)

    def pictures(self) -> Generator[Image, None, None]:
        with socket.create_connection(self._address, READ_TIMEOUT) as connection:
            for stamp, image in decode_pave(iter(lambda: connection.recv(LARGEST_READ), b"")):
                self.stamp = stamp
                yield image
