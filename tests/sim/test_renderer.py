import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from alight.configs.pad import PadLayout
from alight.frames import Pose
from alight.perception.camera import CameraModel, as_points
from alight.perception.detector import detector_for
from alight.perception.layout import tag_corners
from alight.sim.exposure import Imaging
from alight.sim.renderer import Renderer
from benchmarks.perception_scenes import PAD, VGA, camera_of, true_pose, view

PERFECT = VGA.model_copy(update={"distortion": ()})
ONE_TAG = PadLayout(size=(1.2, 1.2), tags=[{"id": 0, "size": 0.8}])
UPRIGHT = -math.pi / 2
"""The pad's yaw that puts its top toward the top of the image."""


def picture(exposure, calibration=PERFECT, pad=ONE_TAG, **imaging):
    return Renderer(calibration, pad, Imaging(**{"noise": 0, **imaging}), 0).render(exposure)


def left_edge(row):
    """Place and standard deviation of ONE_TAG's white-to-black edge from 1 m, in linear light."""
    columns = np.arange(150, 205)
    fall = -np.diff((row[columns] / 255) ** 2.2)
    place = np.average(columns[1:] - 0.5, weights=fall)
    return place, math.sqrt(np.average((columns[1:] - 0.5 - place) ** 2, weights=fall))


def test_a_tag_seen_from_above_is_the_official_bitmap(shared_data):
    official = cv2.imread(str(shared_data / "tag-bitmaps" / "tag36_11_00000.png"), cv2.IMREAD_GRAYSCALE)
    offsets = (np.arange(10) - 4.5) * 0.1 * VGA.fx
    cells = picture(view(1.0, pad_yaw=UPRIGHT))[
        np.ix_(*(np.rint(offsets + at).astype(int) for at in (239.5, 319.5)))
    ]
    assert np.array_equal(cells > 128, official > 128)


@pytest.mark.parametrize("calibration", [VGA, camera_of(803, 451)], ids=["vga", "odd"])
@pytest.mark.parametrize("height", [0.12, 0.5, 2.0, 6.0])
def test_tags_appear_where_the_lens_projects_them(calibration, height):
    exposure, camera = view(height, 0.1 * height, -0.2 * height, 0.2, 0.1, 1.0), CameraModel(calibration)
    found = detector_for(PAD.family).detect(picture(exposure, calibration, PAD, gamma=1.0))
    assert found
    for tag in found:
        corners = [true_pose(exposure).apply((at.real, at.imag, 0)) for at in tag_corners(PAD.tags[tag.id])]
        allowed = 0.2 + 0.01 * abs(tag.corners[0] - tag.corners[1])
        assert abs((tag.corners - as_points(camera.project(corners))).mean()) < allowed


def test_an_edge_moves_smoothly_between_pixels():
    for pixels in np.linspace(0, 1, 7):
        place, spread = left_edge(picture(view(1.0, north=pixels / VGA.fx, pad_yaw=UPRIGHT))[240])
        assert place == pytest.approx(319.5 - 0.4 * VGA.fx + pixels, abs=0.06)
        assert 0.4 < spread < 0.7


def test_a_far_pad_does_not_flicker():
    light = [
        (picture(view(10.0, north=step * 0.007), pad=PAD)[224:256, 304:336] / 255) ** 2.2 for step in range(4)
    ]
    small_tags = [frame[14:18, 14:18] for frame in light]
    assert np.ptp(small_tags, axis=0).max() < 0.12


@pytest.mark.parametrize(
    "motion", [{"velocity": (0, 3, 0)}, {"pad_velocity": (0, -3, 0)}, {"velocity": (0, 0, -7.5)}], ids=str
)
def test_blur_is_as_long_as_the_motion_during_the_exposure(motion):
    _, spread = left_edge(picture(view(1.0, pad_yaw=UPRIGHT, **motion), exposure_time=0.01)[240])
    assert spread * math.sqrt(12) == pytest.approx(3 * 0.01 * VGA.fx, rel=0.2)


def test_a_pad_that_keeps_pace_is_sharp():
    together = view(1.0, pad_yaw=UPRIGHT, velocity=(0, 14, 0), pad_velocity=(0, 14, 0))
    assert left_edge(picture(together, exposure_time=0.01)[240])[1] < 0.7


def test_a_rolling_shutter_leans_an_edge_and_vibration_bends_it():
    def places(**motion):
        image = picture(view(1.0, pad_yaw=UPRIGHT, **motion), readout_time=0.025, exposure_time=0)
        return np.array([left_edge(image[row])[0] for row in range(120, 361, 20)])

    assert np.diff(places(velocity=(0, 2, 0))) == pytest.approx(
        [2 * 0.025 * 20 / 480 * VGA.fx] * 12, abs=0.08
    )
    shaken = places(vibration=lambda time: (0.0, 0.005 * math.sin(math.tau * 80 * time), 0.0))
    assert np.ptp(shaken) == pytest.approx(2 * 0.005 * VGA.fx * (1 + 0.4**2), rel=0.1)


def test_noise_has_its_strength_and_is_new_in_each_frame():
    renderer, exposure = Renderer(PERFECT, ONE_TAG, Imaging(), 0), view(2.0)
    first, second = (renderer.render(exposure).astype(float) - picture(exposure) for _ in range(2))
    assert (first.mean(), first.std()) == pytest.approx((0, 3), abs=0.05)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.01


def test_the_deck_and_its_shadow_change_only_their_own_pixels():
    ground = picture(replace(view(4.0), world_from_pad=Pose((50.0, 0.0, 0.5))))
    lit, shaded = picture(view(4.0)), picture(view(4.0), shadow=True)
    assert np.count_nonzero(lit != shaded) / (1.2 * VGA.fx / 4) ** 2 == pytest.approx(0.5, abs=0.2)
    assert (shaded / lit).min() == pytest.approx(0.2 ** (1 / 2.2), abs=0.03)
    assert np.array_equal(lit[:180], ground[:180])
    assert ground[:180].std() > 10


def test_a_seed_fixes_the_pictures():
    first, again, other = (Renderer(VGA, PAD, Imaging(), seed).render(view(3.0)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
