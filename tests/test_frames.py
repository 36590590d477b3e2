import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from alight import frames
from alight.configs.settings import CameraSettings
from alight.frames import Pose

angles = st.tuples(st.floats(-3, 3), st.floats(-1.5, 1.5), st.floats(-3, 3))
vectors = st.tuples(*[st.floats(-10, 10)] * 3)


def scipy_rotation(roll_pitch_yaw):
    return Rotation.from_euler("ZYX", roll_pitch_yaw[::-1])


@given(angles, vectors)
def test_rotations_agree_with_scipy(euler, vector):
    ours, theirs = frames.from_euler(*euler), scipy_rotation(euler)
    assert frames.rotate(ours, vector) == pytest.approx(theirs.apply(vector), abs=1e-9)
    assert np.array(frames.to_matrix(ours)) == pytest.approx(theirs.as_matrix(), abs=1e-9)
    assert frames.to_euler(ours) == pytest.approx(euler, abs=1e-9)
    assert frames.to_rotation_vector(ours) == pytest.approx(theirs.as_rotvec(), abs=1e-9)
    from_vector = frames.from_rotation_vector(tuple(theirs.as_rotvec()))
    assert frames.rotate(from_vector, vector) == pytest.approx(theirs.apply(vector), abs=1e-9)


@given(angles, vectors, angles, vectors, vectors)
def test_poses_compose_and_invert(euler_a, origin_a, euler_b, origin_b, point):
    a_from_b, b_from_c = (
        Pose(origin_a, frames.from_euler(*euler_a)),
        Pose(origin_b, frames.from_euler(*euler_b)),
    )
    in_a = origin_a + scipy_rotation(euler_a).apply(origin_b + scipy_rotation(euler_b).apply(point))
    assert (a_from_b @ b_from_c).apply(point) == pytest.approx(in_a, abs=1e-9)
    assert a_from_b.inverse().apply(a_from_b.apply(point)) == pytest.approx(point, abs=1e-9)


def test_blending_goes_the_short_way_whatever_the_sign():
    start, end = (0.1, 0.2, 3.1), (0.15, 0.2, -3.1)
    halfway = Slerp([0, 1], Rotation.concatenate([scipy_rotation(start), scipy_rotation(end)]))(0.5)
    ours = frames.blend(frames.from_euler(*start), frames.from_euler(*end), 0.5)
    assert np.array(frames.to_matrix(ours)) == pytest.approx(halfway.as_matrix(), abs=1e-9)


def test_the_default_camera_looks_down_with_its_top_to_the_nose():
    body_from_camera = CameraSettings().body_from_camera.rotation
    assert frames.rotate(body_from_camera, (0, 0, 1)) == pytest.approx((0, 0, -1))
    assert frames.rotate(body_from_camera, (0, -1, 0)) == pytest.approx((1, 0, 0))
    assert frames.rotate(body_from_camera, (1, 0, 0)) == pytest.approx((0, -1, 0))


def test_negative_pitch_tips_the_camera_forward():
    body_from_camera = CameraSettings(rotation_deg=(0, -30, 0)).body_from_camera.rotation
    assert frames.rotate(body_from_camera, (0, 0, 1)) == pytest.approx((0.5, 0, -math.sqrt(0.75)))
