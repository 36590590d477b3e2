"""A flat board that carries a printed sheet: the deck, or a sign beside it."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from alight.configs.calibration import Calibration
from alight.configs.pad import PadLayout
from alight.frames import shorten
from alight.perception.layout import Box
from alight.perception.patch import LOWEST_CAMERA
from alight.perception.picture import SURROUND, Light, picture_of, streaked
from alight.sim.renderer.shutter import Footprint, Mesh, Nodes, Sweep, between_nodes, mesh_of

CELL, SCOUT_CELL = 4, 16
GHOST_SPACING = 3.0
"""Motion that one streak cannot describe is drawn as several exposures, at most so many pixels apart."""
MOST_EXPOSURES = 6
LONGEST_STREAK = 100

Shade = Callable[[Nodes, float], Light]
"""The share of light at each pixel, given the mesh's nodes on the board and the size of a pixel there."""


class Board:
    def __init__(self, calibration: Calibration, pad: PadLayout, outline: Box) -> None:
        self._picture = picture_of(pad)
        self._mesh, self._scout = mesh_of(calibration, CELL), mesh_of(calibration, SCOUT_CELL)
        self._centre = complex(outline.left + outline.right, outline.bottom + outline.top) / 2
        self._half_width = (outline.right - outline.left) / 2
        self._half_height = (outline.top - outline.bottom) / 2

    def draw(self, sweep: Sweep, frame: Light, shade: Shade | None = None) -> None:
        """Paints over the part of `frame` that the board hides."""
        if sweep.middle.position[2] < LOWEST_CAMERA:
            return
        opening, closing = sweep.nodes(self._scout, -0.5), sweep.nodes(self._scout, 0.5)
        travel = closing - opening
        middle = opening + travel / 2
        spacing = np.abs(middle[1:, 1:] - middle[:-1, :-1])
        near = self._inset(middle[1:, 1:]) > -spacing - np.abs(travel[1:, 1:]) / 2
        left, top, width, height = cv2.boundingRect(near[:-1, :-1].view(np.uint8))
        if not width:
            return
        row, column = top + 1 + height // 2, left + 1 + width // 2
        footprint = Footprint.at(middle, row, column, SCOUT_CELL)
        motion = shorten(footprint.in_pixels(complex(travel[row, column])), LONGEST_STREAK)
        uneven = np.abs(travel[1:, 1:][near] - travel[row, column]).mean() * 2 / footprint.size
        exposures = min(max(math.ceil(uneven / GHOST_SPACING), 1), MOST_EXPOSURES)

        ratio = SCOUT_CELL // CELL
        mesh = self._mesh.part(
            slice(top * ratio, (top + height) * ratio + 2), slice(left * ratio, (left + width) * ratio + 2)
        )
        nodes = sweep.nodes(mesh)
        pixel = math.hypot(footprint.size, footprint.size * uneven / exposures / 2)
        light = self._look(nodes, pixel) if exposures == 1 else self._average(sweep, mesh, pixel, exposures)
        if shade:
            light *= shade(nodes, footprint.size)
        behind = frame[top * SCOUT_CELL :, left * SCOUT_CELL :][: light.shape[0], : light.shape[1]]
        cover = self._inset(nodes) / (footprint.size * max(1.5, abs(motion) * 0.7)) + 0.5
        _blend(behind, streaked(light, motion / exposures), cover)

    def _inset(self, nodes: Nodes) -> Light:
        """Metres inside the outline."""
        offsets = nodes - self._centre
        return np.minimum(self._half_width - np.abs(offsets.real), self._half_height - np.abs(offsets.imag))

    def _average(self, sweep: Sweep, mesh: Mesh, pixel: float, exposures: int) -> Light:
        phases = [(index + 0.5) / exposures - 0.5 for index in range(exposures)]
        total = self._look(sweep.nodes(mesh, phases[0]), pixel)
        for phase in phases[1:]:
            total += self._look(sweep.nodes(mesh, phase), pixel)
        total /= exposures
        return total

    def _look(self, nodes: Nodes, pixel: float) -> Light:
        texture, texel_from_pad = self._picture.level(pixel)
        (across, _, left), (_, down, top), _ = texel_from_pad.tolist()
        columns = between_nodes(nodes.real * across + left, CELL)
        rows = between_nodes(nodes.imag * down + top, CELL)
        return np.asarray(
            cv2.remap(texture, columns, rows, cv2.INTER_LINEAR, borderValue=(SURROUND,)), np.float32
        )


def _blend(behind: Light, light: Light, cover: Light) -> None:
    if cover.min() >= 1:
        behind[...] = light
        return
    cv2.accumulateProduct(cv2.subtract(light, behind, light), ramp(cover, 0.0), behind)


def ramp(values: Light, least: float) -> Light:
    """Values at the mesh's nodes, spread over its pixels and held between `least` and 1."""
    pixels = between_nodes(values, CELL)
    return np.clip(pixels, least, 1)
