"""Turns a sensor_msgs/Image into grey levels."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from alight.vehicles.footage.footage import eight_bit, require_readable_size

# Bytes a pixel, and the conversion. OpenCV names a Bayer pattern by its second row, ROS by its first.
ENCODINGS: dict[str, tuple[int, int | None]] = {
    "mono8": (1, None),
    "8uc1": (1, None),
    "nv12": (1, None),
    "nv21": (1, None),
    "mono16": (2, None),
    "16uc1": (2, None),
    "rgb8": (3, cv2.COLOR_RGB2GRAY),
    "bgr8": (3, cv2.COLOR_BGR2GRAY),
    "8uc3": (3, cv2.COLOR_BGR2GRAY),
    "rgba8": (4, cv2.COLOR_RGBA2GRAY),
    "bgra8": (4, cv2.COLOR_BGRA2GRAY),
    "bayer_rggb8": (1, cv2.COLOR_BayerBG2GRAY),
    "bayer_bggr8": (1, cv2.COLOR_BayerRG2GRAY),
    "bayer_gbrg8": (1, cv2.COLOR_BayerGR2GRAY),
    "bayer_grbg8": (1, cv2.COLOR_BayerGB2GRAY),
    "yuv422": (2, cv2.COLOR_YUV2GRAY_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2GRAY_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2GRAY_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2GRAY_YUY2),
}


def grey_from_message(message: Any) -> NDArray[np.uint8]:
    """Raises ValueError for an unknown encoding, or data that does not fill the stated size."""
    require_readable_size(message.width, message.height)
    if message.encoding.lower() not in ENCODINGS:
        raise ValueError(f"its encoding '{message.encoding}' is not one of {', '.join(ENCODINGS)}")
    depth, conversion = ENCODINGS[message.encoding.lower()]
    data = np.frombuffer(message.data, np.uint8)
    if message.step < message.width * depth or data.size < message.height * message.step:
        raise ValueError(f"its data does not fill {message.width}×{message.height} pixels")
    rows = data[: message.height * message.step].reshape(message.height, -1)[:, : message.width * depth]
    if conversion is not None:
        return np.asarray(cv2.cvtColor(rows.reshape(message.height, -1, depth), conversion), np.uint8)
    pixels = rows.copy()
    return pixels if depth == 1 else eight_bit(pixels.view(">u2" if message.is_bigendian else "<u2"))
