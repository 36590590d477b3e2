"""The light that a pad sends to a camera, for drawing it and for recognising it."""

import math
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from alight.configs.pad import PadLayout
from alight.frames import Pose, to_matrix
from alight.perception.camera import Floats
from alight.perception.detector import WHITE
from alight.perception.layout import draw_box, draw_pad, sheet_box

Light = NDArray[np.float32]
"""An image in linear light, where 1 saturates the sensor."""

INK, PAPER, SURROUND = 0.04, 0.8, 0.2
TEXELS_PER_PIXEL = 1.7
TEXEL_BLUR = 0.7
"""With the texels' own width and interpolation, this makes a point spread of half a pixel."""
LEVELS_PER_OCTAVE = 3
FINEST_TEXELS, COARSEST_LEVEL = 1600, 7 * LEVELS_PER_OCTAVE
BORDER_TEXELS = 4
SHORTEST_STREAK = 0.3


class PadPicture:
    """A sheet on a grey surface, filtered for each size of pixel. Get one from `picture_of`.

    The finest level blurs a 1 m pad by half a millimetre, as the aperture of a lens focused far away does.
    """

    def __init__(self, pad: PadLayout) -> None:
        self.sheet = sheet_box(pad)
        self._pad = pad
        self._finest = FINEST_TEXELS / max(pad.size)
        self._levels: dict[int, tuple[Light, Floats]] = {}

    def level(self, metres_per_pixel: float) -> tuple[Light, Floats]:
        """A texture that does not alias at this scale, and the homography `texel_from_pad`."""
        octaves = math.log2(self._finest * metres_per_pixel / TEXELS_PER_PIXEL)
        index = min(max(round(octaves * LEVELS_PER_OCTAVE), 0), COARSEST_LEVEL)
        return self._level(index)

    def prepare(self) -> None:
        """Draws every level now, so that none holds up a flight in real time."""
        for index in range(COARSEST_LEVEL + 1):
            self._level(index)

    def _level(self, index: int) -> tuple[Light, Floats]:
        if index not in self._levels:
            self._levels[index] = self._draw(self._finest / 2 ** (index / LEVELS_PER_OCTAVE))
        return self._levels[index]

    def _draw(self, scale: float) -> tuple[Light, Floats]:
        box = self.sheet.grown(BORDER_TEXELS / scale)
        unprinted, off_sheet = draw_pad(self._pad, scale, box), draw_box(self.sheet, scale, box)
        gains = (PAPER - INK) / WHITE, (SURROUND - PAPER) / WHITE
        light = cv2.addWeighted(unprinted, gains[0], off_sheet, gains[1], INK, dtype=cv2.CV_32F)
        texel_from_pad = [[scale, 0, -box.left * scale - 0.5], [0, -scale, box.top * scale - 0.5], [0, 0, 1]]
        return np.asarray(cv2.GaussianBlur(light, (0, 0), TEXEL_BLUR), np.float32), np.array(texel_from_pad)


@lru_cache(maxsize=4)
def picture_of(pad: PadLayout) -> PadPicture:
    return PadPicture(pad)


def plane_from_ray(plane_from_camera: Pose) -> Floats:
    """The homography to the plane z = 0. A ray that meets the plane from above gets a positive last term."""
    x, y, z = plane_from_camera.position
    return np.array([[z, 0, -x], [0, z, -y], [0, 0, -1]]) @ to_matrix(plane_from_camera.rotation)


def streaked(light: Light, motion: complex) -> Light:
    """Blurred by an even motion of so many pixels."""
    if abs(motion) < SHORTEST_STREAK:
        return light
    count = math.ceil(2 * abs(motion)) + 1
    steps = (np.arange(count, dtype=np.float64) + 0.5) / count - 0.5
    kernel = np.dot(_shares(motion.imag * steps), _shares(motion.real * steps).T) / count
    return np.asarray(cv2.filter2D(light, -1, kernel, borderType=cv2.BORDER_REPLICATE), np.float32)


def _shares(offsets: Floats) -> Floats:
    """How each offset divides between the whole pixels on either side of it."""
    reach = math.ceil(abs(offsets[0]))
    return np.maximum(1 - np.abs(np.arange(-reach, reach + 1)[:, None] - offsets), 0)
