"""Sightings without pictures: the exact pose, with the tracker's noise and dropouts."""

import math
import random

from alight.configs.calibration import Calibration
from alight.configs.pad import FAMILIES, PadLayout
from alight.frames import Pose, from_rotation_vector, multiply, norm
from alight.messages import PadFix
from alight.perception.camera import CameraModel
from alight.perception.layout import READABLE_CELL
from alight.sim.exposure import Exposure, Imaging


class Projector:
    def __init__(
        self, true: Calibration, believed: Calibration, pad: PadLayout, imaging: Imaging, seed: int
    ) -> None:
        self._camera, self._pad, self._random = CameraModel(true), pad, random.Random(seed)
        self._zoom = true.fx / believed.fx
        self._shift = ((true.cx - believed.cx) / true.fx, (true.cy - believed.cy) / true.fy)
        self._smallest = READABLE_CELL * 0.9 * FAMILIES[pad.family].square_cells

    def sight(self, exposure: Exposure) -> PadFix | None:
        pose = exposure.camera_at(0.0).inverse() @ exposure.world_from_pad
        for tag in self._pad.tags:
            centre = pose.apply((tag.x, tag.y, 0.0))
            pixel = self._camera.project_point(centre)
            if pixel is None:
                continue
            size = tag.size * self._camera.focal_length / math.sqrt(centre[2] * norm(centre))
            if size > self._smallest and self._camera.contains(pixel, 0.7 * size):
                break
        else:
            return None
        x, y, z = pose.position
        distance, gauss = norm(pose.position), self._random.gauss
        across, along = 2e-4 * distance, 3e-4 * distance * (1 + distance)
        tilt, yaw = 0.002 * (1 + distance**2 / 2), 0.001 * (1 + distance / 2)
        stretch = 1 + gauss(0, along / distance)
        position = (
            (x + self._shift[0] * z) * stretch + gauss(0, across),
            (y + self._shift[1] * z) * stretch + gauss(0, across),
            z * stretch / self._zoom,
        )
        turn = from_rotation_vector((gauss(0, tilt), gauss(0, tilt), gauss(0, yaw)))
        return PadFix(Pose(position, multiply(pose.rotation, turn)), across, along, tilt, yaw)
