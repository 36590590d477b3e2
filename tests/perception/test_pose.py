import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.frames import Pose, from_euler
from alight.messages import Tag
from alight.perception.camera import CameraModel, as_points
from alight.perception.layout import UNIT_CORNERS, tag_corners
from alight.perception.pose import CornerSolver, choose, lone_tag_pose, tilt_between
from benchmarks.perception_scenes import PAD, VGA

CAMERA = CameraModel(VGA.model_copy(update={"distortion": ()}))
LARGE_TAGS = np.array([tag_corners(tag) for tag in PAD.tags[:4]])


def seen(pose, corners):
    return as_points(
        [[CAMERA.project_point(pose.apply((at.real, at.imag, 0))) for at in tag] for tag in corners]
    )


def facing(position, roll=0.0, pitch=0.0, yaw=0.0):
    return Pose(position, from_euler(math.pi + roll, pitch, yaw))


@given(st.floats(1, 8), st.floats(-0.6, 0.6), st.floats(-0.6, 0.6), st.floats(-3, 3))
def test_exact_corners_give_the_exact_pose(distance, roll, pitch, yaw):
    truth = facing((0.2, -0.1, distance), roll, pitch, yaw)
    pose = choose(CornerSolver(CAMERA, seen(truth, LARGE_TAGS), LARGE_TAGS).fits(), None).camera_from_pad
    assert pose.position == pytest.approx(truth.position, abs=1e-4)
    assert tilt_between(pose, truth) < 1e-3


def test_black_that_has_shrunk_does_not_push_the_pad_away():
    truth, shift = facing((0.0, 0.0, 4.0)), -0.4
    shrunk = LARGE_TAGS + UNIT_CORNERS * 2 * shift * 4.0 / VGA.fx
    fit = CornerSolver(CAMERA, seen(truth, shrunk), LARGE_TAGS).fits()[0]
    assert fit.edge_shift == pytest.approx(shift, abs=0.01)
    assert fit.camera_from_pad.position[2] == pytest.approx(4.0, abs=0.001)


def test_the_sigmas_of_a_far_lone_tag_cover_its_flips():
    truth, corners, random = facing((0.3, 0.0, 6.0), roll=0.3), LARGE_TAGS[:1], np.random.default_rng(0)
    flips = 0
    for _ in range(60):
        pixels = seen(truth, corners) + as_points(random.normal(0, 0.1, (1, 4, 2)))
        fits = CornerSolver(CAMERA, pixels, corners).fits()
        fix = choose(fits, None)
        flips += tilt_between(fix.camera_from_pad, truth) > 0.4
        assert tilt_between(fix.camera_from_pad, truth) < 4 * fix.tilt_sigma
        assert tilt_between(choose(fits, truth).camera_from_pad, truth) < 0.2
    assert flips > 5


def test_the_pose_of_one_tag():
    truth = facing((0.1, 0.05, 0.6), 0.3, -0.2, 1.0)
    corners = tuple((at.real, at.imag) for at in seen(truth, 0.16 * UNIT_CORNERS[None])[0])
    assert lone_tag_pose(CAMERA, Tag(7, corners), 0.16).position == pytest.approx(truth.position, abs=1e-5)
