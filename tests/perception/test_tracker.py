import math

import cv2
import numpy as np
import pytest

from alight.configs.calibration import Calibration
from alight.configs.pad import PadLayout
from alight.errors import InputError
from alight.frames import Pose, from_euler, rotate
from alight.messages import Frame, Hint
from alight.perception.layout import draw_pad
from alight.perception.tracker import SWEEP_EVERY, Tracker
from alight.sim.exposure import Imaging
from alight.sim.renderer import Renderer
from benchmarks import perception_photos as photos
from benchmarks import perception_scenes as scenes
from benchmarks.perception_scenes import PAD, VGA, hover, relative_miss, true_pose, view

FISHEYE = Calibration(
    width=641, height=479, fx=230, fy=235, cx=322, cy=236, model="fisheye", distortion=(0.02, -0.01, 0.003, 0)
)


def follow(images, calibration=VGA, pad=PAD, hint=None):
    tracker = Tracker(calibration, pad)
    return [tracker.track(Frame(index, index / 30, image), hint).pad for index, image in enumerate(images)]


def film(path, imaging=Imaging(), calibration=VGA, pad=PAD):  # noqa: B008
    return list(map(Renderer(calibration, pad, imaging, 0).render, path))


@pytest.mark.parametrize(
    "calibration", [VGA, FISHEYE, scenes.camera_of(1280, 720)], ids=["vga", "fisheye", "hd"]
)
def test_a_whole_descent_is_decoded_and_its_errors_are_within_its_sigmas(calibration):
    path = list(hover(np.geomspace(4.5, 0.1, 50).tolist(), 1))
    fixes = follow(film(path, calibration=calibration), calibration)
    assert all(fix.decoded for fix in fixes)
    assert np.median(list(map(relative_miss, fixes, path))) < 0.001
    ratios = np.array(
        [scenes.errors(fix, at) / scenes.sigmas(fix) for fix, at in zip(fixes, path, strict=True)]
    )
    assert ratios.max() < 4
    assert np.sqrt(np.mean(ratios**2, axis=0)).min() > 0.15


def test_a_print_held_upright_gives_the_printed_axes():
    """No renderer: the print itself is the image, at 400 px for 1 m."""
    flat = Calibration(width=640, height=480, fx=400, fy=400, cx=319.5, cy=239.5)
    image = np.full((480, 640), 128, np.uint8)
    image[20:420, 200:600] = draw_pad(PAD, 400)
    pose = follow([image], flat)[0].camera_from_pad
    assert pose.position == pytest.approx((0.2, -0.05, 1.0), abs=0.003)
    assert rotate(pose.rotation, (1, 0, 0)) == pytest.approx((1, 0, 0), abs=0.01)
    assert rotate(pose.rotation, (0, 1, 0)) == pytest.approx((0, -1, 0), abs=0.01)


@pytest.mark.parametrize("bearing", range(6))
def test_the_last_centimetres_at_a_steep_tilt(bearing):
    roll, pitch = (math.radians(40) * part for part in (math.cos(bearing), math.sin(bearing)))
    path = [view(height, 0.02, -0.01, roll, pitch, 0.4 * bearing) for height in np.geomspace(0.2, 0.08, 8)]
    for fix, exposure in zip(follow(film(path)), path, strict=True):
        assert relative_miss(fix, exposure) < 0.02


@pytest.mark.parametrize("height", [0.3, 1.2, 4.0])
def test_the_pad_is_held_through_blur_that_leaves_no_tag(height):
    path = [scenes.swung(at, 25 * (n > 0), 0.2 * n) for n, at in enumerate(hover([height] * 12, 2))]
    fixes = follow(film(path, scenes.LONG_EXPOSURE))
    assert max(map(relative_miss, fixes, path)) < 0.01
    assert not all(fix.decoded for fix in fixes)


@pytest.mark.parametrize("stripes", scenes.STRIPES.values(), ids=scenes.STRIPES)
def test_the_pad_is_held_with_a_third_covered(stripes):
    path = list(hover([2.5] * 10, 3))
    first, *rest = film(path)
    fixes = follow(
        [first, *(scenes.covered(image, at, stripes) for image, at in zip(rest, path[1:], strict=True))]
    )
    assert max(map(relative_miss, fixes, path)) < 0.01


def test_the_picture_alone_never_acquires():
    path = [scenes.swung(view(3.0), 25, 0.0)] * 3
    assert follow(film(path, scenes.LONG_EXPOSURE), hint=Hint(true_pose(path[0]), 0.01)) == [None] * 3


def test_a_pad_that_vanishes_is_not_imagined():
    path = [view(2.0), *(view(2.0, 20 + step) for step in range(10))]
    assert follow(film(path), hint=Hint(true_pose(path[0]), 0.01))[1:] == [None] * 10


def test_a_copy_of_one_tag_is_not_taken_for_the_pad():
    path = list(hover([2.5] * 6, 4))
    assert max(map(relative_miss, follow(film(path, Imaging(foreign_tags=True))), path)) < 0.002
    assert follow(film(path, pad=PadLayout(size=(1, 1), tags=PAD.tags[:1]))) == [None] * 6


@pytest.mark.parametrize("moved", [{"north": 0.08}, {"pad_yaw": 1.5}], ids=str)
def test_one_tag_near_where_the_pad_just_was_does_not_carry_the_track(moved):
    stray = PadLayout(size=(1, 1), tags=[PAD.tags[13]])
    assert follow([*film([view(0.3)]), *film([view(0.3, **moved)] * 3, pad=stray)])[1:] == [None] * 3


@pytest.mark.parametrize("height", [0.3, 1.2, 3.0])
@pytest.mark.parametrize("first", [1, 8, 13])
def test_a_board_of_the_same_ids_in_sequence_is_not_the_pad(first, height):
    tags = [
        {"id": first + n, "size": 0.24, "x": (n % 3 - 1) * 0.3, "y": (1 - n // 3) * 0.3} for n in range(9)
    ]
    assert follow(film(hover([height] * 4, first), pad=PadLayout(size=(1, 1), tags=tags))) == [None] * 4


@pytest.mark.parametrize("place", [(2.0, -1.0, 3.0), (0.0, 0.0, 0.0), (0.0, 0.0, -1.0), (math.nan, 0.0, 1e9)])
def test_a_wrong_hint_costs_no_frame(place):
    path = list(hover([1.5] * 4, 5))
    fixes = follow(film(path), hint=Hint(Pose(place, true_pose(path[0]).rotation), 0.01))
    assert max(map(relative_miss, fixes, path)) < 0.002


def test_the_full_sweep_finds_a_pad_too_faint_for_the_cheap_search():
    fixes = follow([image // 6 + 150 for image in film([view(2.0)] * (SWEEP_EVERY + 3))])
    assert fixes[0] is None
    assert all(fixes[SWEEP_EVERY - 1 :])


def test_a_frozen_picture_is_no_evidence():
    (image,), tracker = film([view(2.0)]), Tracker(VGA, PAD)
    assert tracker.track(Frame(0, 0.0, image)).pad
    assert tracker.track(Frame(1, 0.1, image.copy())) is None


def test_a_frame_of_another_size_is_refused():
    with pytest.raises(InputError, match=r"1280×720.*640×480"):
        Tracker(VGA, PAD).track(Frame(0, 0.0, np.zeros((720, 1280), np.uint8)))


def test_without_a_pad_or_a_calibration_there_are_tags_and_no_pose():
    frame = Frame(0, 0.0, film([view(2.0)], Imaging(foreign_tags=True))[0])
    everything, ours = Tracker(VGA, None).track(frame), Tracker(None, PAD).track(frame)
    assert [tag.id for tag in everything.tags] == [0, 0, 1, 2, 3, 4, 5, 6, 7, 24, 25]
    assert ours.tags == everything.tags[:-2]
    assert everything.pad is None and ours.pad is None


def test_real_photos(shared_data):
    found = photos.census(shared_data / "photos")
    assert found.stock > 100
    assert (found.missed, found.unlisted) == (0, 0)
    assert max(photos.turn_errors(shared_data / "photos")) < 5


def test_real_photos_of_the_same_ids_are_not_the_pad(shared_data):
    tracker = Tracker(VGA, PAD)
    for name, photo in photos.read_photos(shared_data / "photos").items():
        assert tracker.search(Frame(0, 0.0, cv2.resize(photo, (640, 480)))).pad is None, name


@pytest.mark.parametrize("place", [(0.0, 0.0, 0.0), (0.1, 0.0, 0.0), (0.0, 0.2, 0.0), (math.nan, 0.0, 1.0)])
@pytest.mark.parametrize("roll", [0.0, 1.0, math.pi / 2, math.pi])
def test_a_hint_that_puts_the_lens_in_the_pads_own_plane_finds_nothing(place, roll):
    hint = Hint(Pose(place, from_euler(roll, 0.0, 0.3)).inverse(), 0.1)
    with_pad, without = follow(film([view(1.0), view(2.0, east=30)]), hint=hint)
    assert with_pad and not without
