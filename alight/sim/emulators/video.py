"""Encodes the emulators' pictures, and serves them on loopback."""

import socket
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import av
import cv2
import numpy as np

from alight.perception.camera import Image
from alight.sim.emulators.ports import LOOPBACK, tcp_server
from alight.vehicles.cameras.stream import RTP_PAYLOAD_TYPE

JPEG_QUALITY = 85
H264_RATE_FACTOR = 24
KEY_FRAME_INTERVAL = 15
NEUTRAL_CHROMA = 128
RTP_CLOCK_RATE = 90_000
RTP_PAYLOAD_LIMIT = 1400
FRAGMENT_TYPE = 28


class H264Encoder:
    """Baseline H.264 with no frame of delay: each picture gives one Annex B access unit."""

    def __init__(self, width: int, height: int, rate: int = 30) -> None:
        codec = av.CodecContext.create("libx264", "w")
        assert isinstance(codec, av.VideoCodecContext)
        codec.width, codec.height, codec.pix_fmt = width, height, "yuvj420p"
        codec.time_base, codec.gop_size, codec.thread_count = Fraction(1, rate), KEY_FRAME_INTERVAL, 1
        codec.options = {"preset": "ultrafast", "tune": "zerolatency", "crf": str(H264_RATE_FACTOR)}
        self._codec = codec
        self._planes = np.full((height * 3 // 2, width), NEUTRAL_CHROMA, np.uint8)
        self._count = 0

    def encode(self, image: Image) -> tuple[bytes, bool]:
        """The access unit, and whether it is a key frame. Key frames start with their parameter sets."""
        self._planes[: len(image)] = image
        frame = av.VideoFrame.from_ndarray(self._planes, format="yuvj420p")
        frame.pts = self._count
        self._count += 1
        (packet,) = self._codec.encode(frame)
        return bytes(packet), packet.is_keyframe


class RtpSender:
    """H.264 over RTP (RFC 6184), to a loopback port."""

    def __init__(self, width: int, height: int, port: int) -> None:
        self._encoder = H264Encoder(width, height)
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind((LOOPBACK, 0))
        self._destination = (LOOPBACK, port)
        self.url = f"rtp://{LOOPBACK}:{port}"
        self._sequence = 0

    def send(self, image: Image, time: float) -> None:
        payloads = list(_rtp_payloads(self._encoder.encode(image)[0]))
        stamp = (round(time * RTP_CLOCK_RATE) % 2**32).to_bytes(4)
        for number, payload in enumerate(payloads, start=1):
            ends_picture = number == len(payloads)
            self._sequence = (self._sequence + 1) % 2**16
            header = bytes((0x80, ends_picture << 7 | RTP_PAYLOAD_TYPE)) + self._sequence.to_bytes(2) + stamp
            self._socket.sendto(header + b"emul" + payload, self._destination)

    def close(self) -> None:
        self._socket.close()


def _rtp_payloads(access_unit: bytes) -> Iterator[bytes]:
    for padded in access_unit.split(b"\0\0\1")[1:]:
        unit = padded.rstrip(b"\0")
        if len(unit) <= RTP_PAYLOAD_LIMIT:
            yield unit
            continue
        for start in range(1, len(unit), RTP_PAYLOAD_LIMIT):
            end = start + RTP_PAYLOAD_LIMIT
            flags = (start == 1) << 7 | (end >= len(unit)) << 6
            yield bytes((unit[0] & 0xE0 | FRAGMENT_TYPE, flags | unit[0] & 0x1F)) + unit[start:end]


class TcpBroadcast:
    """Writes to whoever connects, without ever blocking. A client that falls behind misses whole messages."""

    def __init__(self, port: int = 0, greeting: bytes = b"") -> None:
        self._server = tcp_server(port)
        self.port: int = self._server.getsockname()[1]
        self._greeting = greeting
        self._unsent: dict[socket.socket, bytes] = {}

    def send(self, message: bytes) -> None:
        with suppress(BlockingIOError):
            client, _ = self._server.accept()
            client.setblocking(False)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._unsent[client] = self._greeting + message
        for client, unsent in list(self._unsent.items()):
            pending = unsent or message
            try:
                self._unsent[client] = pending[client.send(pending) :]
            except BlockingIOError:
                pass
            except OSError:
                del self._unsent[client]
                client.close()

    def drop_clients(self) -> None:
        while self._unsent:
            self._unsent.popitem()[0].close()

    def close(self) -> None:
        self.drop_clients()
        self._server.close()


class MjpegServer(TcpBroadcast):
    """Motion JPEG over HTTP, as mjpg-streamer and most IP cameras serve it."""

    def __init__(self, port: int = 0) -> None:
        super().__init__(
            port, b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n"
        )
        self.url = f"http://{LOOPBACK}:{self.port}/stream.mjpg"

    def show(self, image: Image) -> None:
        jpeg = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes()
        self.send(
            b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
        )
