"""One frame: ground, deck and signs in linear light, then the sensor's gamma and noise."""

import math
from functools import lru_cache, partial

import cv2
import numpy as np

from alight.configs.calibration import Calibration
from alight.configs.pad import FAMILIES, PadLayout, PadTag
from alight.frames import Pose, direction, from_euler, spatial, yaw_of
from alight.perception.camera import Image
from alight.perception.layout import Box, sheet_box
from alight.perception.picture import Light
from alight.sim.exposure import Exposure, Imaging
from alight.sim.renderer.board import Board, ramp
from alight.sim.renderer.ground import Ground
from alight.sim.renderer.shutter import Nodes, Sweep, sample_times

SHADOW_LIGHT = 0.2
SHADOW_REACH = 0.15
"""The shadow's edge passes within this share of the deck's width from the landing point."""
SIGN_TAGS, SIGN_GAP = 3, 0.1
NOISE_FRAMES = 3
NOISE_ZERO = 128


class Renderer:
    """Draws what a camera with this true calibration sees. A seed gives the same pictures every time."""

    def __init__(self, calibration: Calibration, pad: PadLayout, imaging: Imaging, seed: int) -> None:
        self._shape = calibration.height, calibration.width
        self._imaging = imaging
        self._random = np.random.default_rng(seed)
        self._ground = Ground(calibration, self._random)
        deck = _deck_outline(pad, imaging.deck_size)
        self._deck = Board(calibration, pad, deck)
        self._sun = self._random.uniform(0, math.tau)
        self._shadow_edge = self._random.uniform(-SHADOW_REACH, SHADOW_REACH) * imaging.deck_size
        sign = _foreign_tags(pad)
        self._sign = Board(calibration, sign, sheet_box(sign)) if imaging.foreign_tags else None
        side = int(self._random.integers(4)) * math.pi / 2
        distance = max(map(abs, deck)) + SIGN_GAP + sign.size[1] / 2
        pad_from_sign = Pose(spatial(distance * direction(side)), from_euler(0, 0, side + math.pi / 2))
        self._sign_from_pad = pad_from_sign.inverse()
        self._tone_curve = np.rint(255 * np.linspace(0, 1, 256) ** (2 / imaging.gamma)).astype(np.uint8)

    def render(self, exposure: Exposure) -> Image:
        times = sample_times(self._imaging, exposure.vibration is not None)
        sweep = partial(Sweep, self._imaging, times)
        over_ground = [exposure.camera_at(time) for time in times]
        over_pad = [
            exposure.pad_at(time).inverse() @ pose for time, pose in zip(times, over_ground, strict=True)
        ]
        light = self._ground.draw(sweep(over_ground))
        if self._sign:
            self._sign.draw(sweep([self._sign_from_pad @ pose for pose in over_pad]), light)
        shade = partial(self._shade, yaw_of(exposure.world_from_pad.rotation))
        self._deck.draw(sweep(over_pad), light, shade if self._imaging.shadow else None)
        return self._read_out(light[: self._shape[0], : self._shape[1]])

    def _shade(self, pad_yaw: float, nodes: Nodes, pixel: float) -> Light:
        """The edge keeps its bearing in the world, so it sweeps over a pad that turns."""
        sunward = (nodes * direction(pad_yaw - self._sun)).real - self._shadow_edge
        return ramp(np.asarray(sunward / (1.5 * pixel) + 0.5, np.float32), SHADOW_LIGHT)

    def _read_out(self, light: Light) -> Image:
        # A square root and a table are several times faster than a power.
        grey = cv2.LUT(cv2.convertScaleAbs(cv2.sqrt(light), alpha=255), self._tone_curve)
        bank = _noise_bank(grey.size, self._imaging.noise)
        start = self._random.integers(len(bank) - grey.size)
        noise = bank[start : start + grey.size].reshape(grey.shape)
        return np.asarray(cv2.addWeighted(grey, 1, noise, 1, -NOISE_ZERO), np.uint8)


@lru_cache(maxsize=2)
def _noise_bank(pixels: int, deviation: float) -> Image:
    """Each frame takes its noise from a random place in this."""
    noise = np.random.default_rng(0).standard_normal(NOISE_FRAMES * pixels, np.float32)
    return np.clip(np.rint(noise * deviation + NOISE_ZERO), 0, 255).astype(np.uint8)


def _deck_outline(pad: PadLayout, size: float) -> Box:
    sheet, half = sheet_box(pad), size / 2
    return Box(min(sheet.left, -half), min(sheet.bottom, -half), max(sheet.right, half), max(sheet.top, half))


def _foreign_tags(pad: PadLayout) -> PadLayout:
    """A row of tags as large as the pad's largest: a copy of that one, and others that are not on the pad."""
    family, largest = FAMILIES[pad.family], max(pad.tags, key=lambda tag: tag.size)
    taken = {tag.id for tag in pad.tags}
    ids = [largest.id, *(number for number in range(family.ids) if number not in taken)][:SIGN_TAGS]
    pitch = largest.size * (family.total_cells + 1) / family.square_cells
    tags = [PadTag(id=number, size=largest.size, x=(slot - 1) * pitch) for slot, number in enumerate(ids)]
    return PadLayout(family=pad.family, size=(pitch * len(ids), pitch), tags=tuple(tags))
