"""Writes H.264 video that keeps each frame's own time, and still plays if the program is killed."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
import cv2

from alight.records.annotation import Image

TIME_BASE = Fraction(1, 1000)
FRAGMENTED = {"movflags": "frag_keyframe+empty_moov+default_base_moof", "flush_packets": "1"}
ENCODING = {"preset": "ultrafast", "tune": "zerolatency", "crf": "27", "g": "30", "threads": "1"}


class VideoWriter:
    """The file is made at the first frame, and never replaces another."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.frames = 0
        self._resources = ExitStack()
        self._stream: Any = None
        self._start = 0.0
        self._last_stamp = -1

    def write(self, bgr: Image, time: float) -> None:
        even = bgr[: bgr.shape[0] // 2 * 2, : bgr.shape[1] // 2 * 2]
        if self._stream is None:
            self._open(even.shape[1], even.shape[0])
            self._start = time
        planes: Any = cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)
        frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        frame.time_base = TIME_BASE
        frame.pts = self._last_stamp = max(self._last_stamp + 1, round((time - self._start) / TIME_BASE))
        self._encode(frame)
        self.frames += 1

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, width: int, height: int) -> None:
        file = self._resources.enter_context(self.path.open("xb", buffering=0))
        container = self._resources.enter_context(av.open(file, "w", "mp4", options=FRAGMENTED))
        self._stream = container.add_stream("libx264", rate=30, options=ENCODING)
        self._stream.width, self._stream.height, self._stream.pix_fmt = width, height, "yuv420p"
        self._stream.time_base = self._stream.codec_context.time_base = TIME_BASE
        self._resources.callback(self._encode, None)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        self._stream.container.mux(self._stream.encode(frame))
