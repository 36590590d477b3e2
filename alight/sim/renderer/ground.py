"""Endless rough ground, with dark and bright clutter at every scale."""

import math
from functools import cache

import cv2
import numpy as np

from alight.configs.calibration import Calibration
from alight.frames import shorten
from alight.perception.camera import Image
from alight.perception.picture import Light, streaked
from alight.sim.renderer.shutter import Footprint, Sweep, between_nodes, mesh_of

TEXELS, TILE_METRES = 2048, 16.0
COARSEST_LEVEL = 7
MEAN_LIGHT, ROUGHNESS = 0.16, 0.4
STONES, STONE_TEXELS, STONE_LIGHT = 2500, (2, 32), (0.03, 0.6)
CELL = 16
SHRINK = 2
"""The ground is drawn at half the resolution of the image."""
LONGEST_STREAK = 40


@cache
def _mipmap() -> list[Image]:
    """Each level holds the tile four times, since sampling across a texture's edge is slow."""
    random = np.random.default_rng(0)
    levels: list[cv2.typing.MatLike] = [_roughness(random)]
    cv2.multiply(levels[0], _stones(random), levels[0])
    for _ in range(COARSEST_LEVEL):
        levels.append(cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return [np.tile(cv2.convertScaleAbs(level, alpha=255), (2, 2)) for level in levels]


def _roughness(random: np.random.Generator) -> Light:
    """A gain on the light, from noise with a 1/f spectrum. It works in place, as each array is 16 MB."""
    rows, columns = np.fft.fftfreq(TEXELS), np.fft.rfftfreq(TEXELS)
    spectrum = random.standard_normal((len(rows), len(columns), 2), np.float32).view(np.complex64)[..., 0]
    spectrum /= np.maximum(np.hypot(rows[:, None], columns).astype(np.float32), 4 / TEXELS)
    relief = np.fft.irfft(np.fft.ifft(spectrum, axis=0, out=spectrum))  # type: ignore[arg-type]
    del spectrum
    relief *= ROUGHNESS / relief.std()
    return np.exp(relief, out=relief)


def _stones(random: np.random.Generator) -> Light:
    stones = np.full((TEXELS, TEXELS), MEAN_LIGHT, np.float32)
    for _ in range(STONES):
        size = 1 / random.uniform(1 / STONE_TEXELS[1], 1 / STONE_TEXELS[0])
        box = (random.uniform(0, TEXELS, 2), size * random.uniform(0.6, 1.4, 2), random.uniform(0, 180))
        light = math.exp(random.uniform(*np.log(STONE_LIGHT)))
        cv2.fillConvexPoly(stones, cv2.boxPoints(box).astype(np.int32), (light,))  # type: ignore[arg-type]
    return stones


class Ground:
    def __init__(self, calibration: Calibration, random: np.random.Generator) -> None:
        self._mesh = mesh_of(calibration, CELL)
        self._offset = complex(*random.uniform(0, TILE_METRES, 2))
        rows, columns = len(self._mesh.rows) // 2, self._mesh.rays.shape[2] // 2
        self._centre = rows, columns
        self._centre_mesh = self._mesh.part(slice(rows, rows + 1), slice(columns, columns + 1))

    def draw(self, sweep: Sweep) -> Light:
        """At least as large as the image."""
        nodes = sweep.nodes(self._mesh)
        footprint = Footprint.at(nodes, *self._centre, CELL // SHRINK)
        level = min(max(round(math.log2(footprint.size * TEXELS / TILE_METRES)), 0), COARSEST_LEVEL)
        texture = _mipmap()[level]
        centre = complex(nodes[self._centre])
        shifted = centre + self._offset
        on_tile = complex(shifted.real % TILE_METRES, shifted.imag % TILE_METRES) + TILE_METRES * (0.5 + 0.5j)
        texels = (nodes + (on_tile - centre)) * (len(texture) / 2 / TILE_METRES)
        columns, rows = (between_nodes(part - 0.5, CELL // SHRINK) for part in (texels.real, texels.imag))
        light = cv2.remap(texture, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        motion = footprint.in_pixels(2 * (complex(sweep.nodes(self._centre_mesh, 0.5)[0, 0]) - centre))
        light = streaked(np.multiply(light, 1 / 255, dtype=np.float32), shorten(motion, LONGEST_STREAK))
        return np.asarray(cv2.resize(light, None, fx=SHRINK, fy=SHRINK), np.float32)
