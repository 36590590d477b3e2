from math import sin
from pathlib import Path

import pytest

from alight import frames
from alight.configs.calibration import StoredCalibration
from alight.configs.loading import load_stored
from alight.configs.pad import StoredPad
from alight.runtime.calibrating.calibrate import calibrate
from alight.runtime.calibrating.targets import PadTarget
from alight.sim.exposure import Exposure, Imaging
from alight.sim.renderer import Renderer
from alight.vehicles.footage.footage import Footage, Picture

INSTANT = 0.001


def world_from_camera(time):
    tilt = frames.from_euler(0.5 * sin(0.5 * time), 0.5 * sin(0.37 * time + 1), 0.5 * sin(0.2 * time))
    rotation = frames.multiply(tilt, frames.BODY_FROM_DOWNWARD_CAMERA)
    sheet = frames.scale(
        (0.5 * sin(0.8 * time), 0.35 * sin(0.63 * time + 2), 1), 0.27 + 0.05 * sin(0.3 * time)
    )
    return frames.Pose(frames.subtract((0, -0.08, 0.5), frames.rotate(rotation, sheet)), rotation)


def exposure(time):
    now, next_ = world_from_camera(time), world_from_camera(time + INSTANT)
    turn = frames.to_rotation_vector(frames.multiply(next_.rotation, frames.conjugate(now.rotation)))
    rates = (
        frames.scale(change, 1 / INSTANT) for change in (frames.subtract(next_.position, now.position), turn)
    )
    return Exposure(now, frames.Pose((0, 0, 0.5)), *rates)


@pytest.mark.slow
def test_a_hand_held_video_with_a_rolling_shutter_gives_the_focal_length():
    camera, pad = load_stored(StoredCalibration, "wide-vga"), load_stored(StoredPad, "a4")
    renderer = Renderer(camera, pad, Imaging(exposure_time=0.008, readout_time=0.025), 1)

    class Waving(Footage):
        def _read(self):
            for index in range(250):
                yield Picture(index, index / 10, renderer.render(exposure(index / 10)))

    footage = Waving(Path("waving"))
    footage.length = 250
    found = calibrate(footage, PadTarget([pad], "a4")).calibration
    assert (found.fx, found.fy) == pytest.approx((camera.fx, camera.fy), rel=0.005)
