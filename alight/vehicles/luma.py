"""The grey levels of a decoded video frame."""

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from alight.perception.camera import Image

LUMA_FIRST = ("gray", "nv12", "yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p")


def luma(frame: av.VideoFrame, reformatter: VideoReformatter | None = None) -> Image:
    """Most video is stored as a grey plane and two of colour, so this is a view and nothing is converted."""
    if frame.format.name not in LUMA_FIRST:
        frame = (reformatter or VideoReformatter()).reformat(frame, format="gray")
    plane = frame.planes[0]
    rows = np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)  # type: ignore[call-overload]
    return rows[: frame.height, : frame.width]
