"""Cameras that are plugged into this computer."""

from collections.abc import Generator
from contextlib import closing
from importlib.util import find_spec

import cv2
import numpy as np

from alight.errors import InputError
from alight.perception.camera import Image
from alight.vehicles.cameras.newest import ReconnectingCamera
from alight.vehicles.vehicle import Clock

FRAME_RATE = 30
CAPTURE_TIMEOUT = 2.0


class V4l2Camera(ReconnectingCamera):
    def __init__(self, device: str, size: tuple[int, int], clock: Clock) -> None:
        self._device, self._size = device, size
        super().__init__(clock)

    def pictures(self) -> Generator[Image, None, None]:
        capture = cv2.VideoCapture(self._device, cv2.CAP_V4L2)
        try:
            if not capture.isOpened():
                raise OSError("the device is missing, in use, or not ours to read")
            # Raw pictures larger than VGA do not fit through USB 2 at full rate.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
            capture.set(cv2.CAP_PROP_FPS, FRAME_RATE)
            while (picture := capture.read()[1]) is not None:
                yield np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
        finally:
            capture.release()


class PiCamera(ReconnectingCamera):
    def __init__(self, number: int, size: tuple[int, int], clock: Clock) -> None:
        if find_spec("picamera2") is None:
            raise InputError(
                "camera.source: a Raspberry Pi camera needs `sudo apt install python3-picamera2`, "
                "and a virtual environment made with --system-site-packages"
            )
        self._number, self._size = number, size
        super().__init__(clock)

    def pictures(self) -> Generator[Image, None, None]:
        from picamera2 import Picamera2

        width, height = self._size
        with closing(Picamera2(self._number)) as camera:
            stream = {"size": self._size, "format": "YUV420"}
            controls = {"FrameRate": FRAME_RATE}
            camera.configure(camera.create_video_configuration(stream, controls=controls, queue=False))
            camera.start()
            while True:
                planes = camera.wait(camera.capture_array(wait=False), CAPTURE_TIMEOUT)
                yield planes[:height, :width].copy()
