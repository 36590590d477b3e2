"""Video that FFmpeg can read, decoded with as little delay as it allows."""

import io
from collections.abc import Generator, Mapping
from contextlib import suppress

import av

from alight.perception.camera import Image
from alight.vehicles.cameras.newest import ReconnectingCamera
from alight.vehicles.luma import luma
from alight.vehicles.vehicle import Clock

OPEN_TIMEOUT = 4.0
READ_TIMEOUT = 1.5
RTP_PAYLOAD_TYPE = 96
CARRIED_BY_RTP = ("sdp", "rtsp")

# By default FFmpeg studies a stream for seconds, and then plays those seconds late.
NO_BUFFERING = {"flags": "low_delay", "probesize": "32", "analyzeduration": "0", "max_delay": "0"}
# The longest burst that the kernel must hold: one key frame of an HD stream.
RTP_OPTIONS = {"protocol_whitelist": "file,rtp,udp", "buffer_size": "2000000"}


class StreamCamera(ReconnectingCamera):
    def __init__(
        self,
        source: str | bytes,
        clock: Clock,
        container: str | None = None,
        options: Mapping[str, str] | None = None,
    ) -> None:
        """`source` is an address or a device, or else the content of a file that describes the stream."""
        self._source = source
        self._container = container
        self._options = NO_BUFFERING | dict(options or {})
        super().__init__(clock)

    def pictures(self) -> Generator[Image, None, None]:
        try:
            yield from self._decode()
        except av.ExitError:
            raise TimeoutError("nothing arrives") from None

    def _decode(self) -> Generator[Image, None, None]:
        source = io.BytesIO(self._source) if isinstance(self._source, bytes) else self._source
        timeout = (OPEN_TIMEOUT, READ_TIMEOUT)
        with av.open(source, "r", self._container, self._options, timeout=timeout) as container:
            video = container.streams.video[0]
            video.codec_context.thread_count = 1
            for packet in container.demux(video):
                # A lost datagram spoils one picture, not the connection.
                with suppress(av.InvalidDataError):
                    for frame in packet.decode():
                        self.stamp = frame.time if self._container in CARRIED_BY_RTP else None
                        yield luma(frame).copy()


def rtp_camera(host: str, port: int, clock: Clock) -> StreamCamera:
    """H.264 over RTP, as it arrives at this machine's `host` and `port`. RTCP takes the next port up."""
    description = (
        f"v=0\nc=IN IP4 {host}\nm=video {port} RTP/AVP {RTP_PAYLOAD_TYPE}\n"
        f"a=rtpmap:{RTP_PAYLOAD_TYPE} H264/90000\n"
    )
    return StreamCamera(description.encode(), clock, "sdp", RTP_OPTIONS | {"localaddr": host})
