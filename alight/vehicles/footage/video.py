"""A video file, with each frame's own time and the rotation that a phone asks for."""

from collections.abc import Generator, Iterator
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from alight.errors import InputError
from alight.vehicles.footage.footage import MAX_SIDE, Footage, Picture, require_readable_size, turned
from alight.vehicles.luma import luma

# Left to itself, FFmpeg also plays text files, and follows playlists to other files and hosts.
CONTAINERS = "mov,matroska,avi,h264,hevc,mpegts,mpeg,flv,asf,nut,ivf,m4v,mxf,mjpeg,jpeg_pipe,yuv4mpegpipe,gif"
LIMITS = {"format_whitelist": CONTAINERS, "max_pixels": str(MAX_SIDE**2)}
ASSUMED_RATE = 30.0
END_TOLERANCE = 0.05
"""Seconds by which a whole file's packets may fall short of its stated length."""


class Video(Footage):
    option = "--fps"

    def __init__(self, path: Path, fps: float | None = None) -> None:
        super().__init__(path)
        self._fps = fps
        self._reformatter = VideoReformatter()
        self._decoded = 0
        self._time = 0.0
        with self._open() as container:
            self.length = container.streams.video[0].frames or None

    def _open(self) -> InputContainer:
        try:
            container = av.open(str(self.path.absolute()), options=LIMITS, metadata_errors="ignore")
        except av.FFmpegError as error:
            raise InputError(f"{self.path}: {self._why_unreadable()}") from error
        if not container.streams.video or container.streams.video[0].codec_context is None:
            container.close()
            raise InputError(f"{self.path}: it holds no video that can be decoded")
        return container

    def _why_unreadable(self) -> str:
        with self.path.open("rb") as file:
            if file.read(8)[4:] == b"ftyp":
                return (
                    "the recording broke off before its index was written, and an MP4 or MOV cannot be "
                    "decoded without one. Repair it with a tool such as untrunc. MKV survives a cut."
                )
        return "it is not a video, an image, a ROS bag or a flight log"

    def _read(self) -> Generator[Picture, None, None]:
        with self._open() as container:
            stream = container.streams.video[0]
            period = 1 / float(self._fps or stream.guessed_rate or ASSUMED_RATE)
            start = None
            for frame in self._frames(container):
                index = self._decoded
                # AVI stores no display times, and those that FFmpeg makes up are out of order.
                stamp = frame.dts if container.format.name == "avi" else frame.pts
                if self._fps or stamp is None or stream.time_base is None:
                    self._time += period if index else 0.0
                else:
                    start = stamp if start is None else start
                    self._time = float((stamp - start) * stream.time_base)
                if frame.is_corrupt:
                    self._note_fault(f"Frame {index}, at {self._time:.2f} s, is damaged and was left out.")
                else:
                    turns = round(-frame.rotation / 90) % 4
                    yield Picture(index, self._time, turned(self._grey(frame), turns), turns=turns)
                self._decoded += 1

    def _frames(self, container: InputContainer) -> Iterator[av.VideoFrame]:
        stream = container.streams.video[0]
        stream.thread_type = "SLICE"  # With frame threads, FFmpeg reports damage only now and then.
        reached, packets = 0.0, 0
        try:
            for packet in container.demux():
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None and packet.time_base:
                    # One packet is spared, since Matroska's length counts a sound codec's delay.
                    reached = max(reached, float((stamp + 2 * (packet.duration or 0)) * packet.time_base))
                if packet.stream is stream and packet.size:
                    packets += 1
                    yield from self._decode(stream, packet)
        except (av.FFmpegError, IndexError):
            reached = -np.inf
        yield from self._decode(stream, None)
        stated = _stated_length(container)
        if reached < stated - END_TOLERANCE and not 0 < stream.frames <= packets:
            whole = f" of {stated:.2f} s" if stated else ""
            place = f"after {self._decoded} frames, at {self._time:.2f} s{whole}"
            self.faults.append(f"The video is truncated: it breaks off {place}.")

    def _decode(self, stream: av.VideoStream, packet: av.Packet | None) -> list[av.VideoFrame]:  # type: ignore[type-arg]
        try:
            return stream.decode(packet)
        except av.FFmpegError:
            self._note_fault(f"A frame soon after {self._time:.2f} s is damaged and cannot be decoded.")
            return []

    def _grey(self, frame: av.VideoFrame) -> NDArray[np.uint8]:
        try:
            require_readable_size(frame.width, frame.height)
        except ValueError as error:
            raise InputError(f"{self.path}: {error}") from error
        return luma(frame, self._reformatter)


def _stated_length(container: InputContainer) -> float:
    stream = container.streams.video[0]
    if container.format.name == "avi" and stream.time_base:
        # FFmpeg scales an AVI's duration down to the bytes that are there. The header's count stays.
        return float(stream.frames * stream.time_base)
    return (container.duration or 0) / av.time_base
