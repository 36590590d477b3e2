"""The camera's field of view as the guidance needs it: angles from straight down, on a level vehicle."""

import math

from alight.configs.settings import CameraSettings
from alight.control.view import View
from alight.frames import along, horizontal, rotate
from alight.perception.camera import CameraModel


def field_of_view(camera: CameraSettings, levelled: bool) -> View:
    half = CameraModel(camera.calibration).half_angles
    body_from_camera = camera.body_from_camera.rotation
    sideways = [(-math.tan(half.left), 0.0, 1.0), (math.tan(half.right), 0.0, 1.0)]
    upright = [(0.0, -math.tan(half.up), 1.0), (0.0, math.tan(half.down), 1.0)]
    wide, narrow = (
        (sideways, upright) if half.left + half.right >= half.up + half.down else (upright, sideways)
    )
    wide_rays = [rotate(body_from_camera, ray) for ray in wide]
    narrow_rays = [rotate(body_from_camera, ray) for ray in narrow]
    across = horizontal(wide_rays[1]) - horizontal(wide_rays[0])
    axis = across / abs(across) if across else 1j
    wide_angles = sorted(math.atan2(along(horizontal(ray), axis), -ray[2]) for ray in wide_rays)
    narrow_angles = sorted(math.atan2(along(horizontal(ray), 1j * axis), -ray[2]) for ray in narrow_rays)
    return View(axis, (wide_angles[0], wide_angles[1]), (narrow_angles[0], narrow_angles[1]), levelled)
