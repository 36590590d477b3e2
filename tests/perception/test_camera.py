import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.configs.calibration import Calibration
from alight.errors import InputError
from alight.perception.camera import CameraModel
from benchmarks.perception_scenes import VGA


def lens(*distortion, model="pinhole", focal=420):
    return Calibration(
        width=640, height=480, fx=focal, fy=focal * 1.02, cx=325, cy=236, model=model, distortion=distortion
    )


LENSES = {
    "perfect": lens(),
    "decentred": lens(-0.25, 0.08, 0.002, -0.003, -0.005),
    "rational": lens(0.3, 0.05, 0.002, -0.001, 0.01, 0.5, 0.05, 0.02),
    "prism": lens(-0.1, 0.02, 0.001, 0.002, 0, 0, 0, 0, 0.002, -0.001, 0.003, 0.001),
    "fisheye": lens(0.03, -0.01, 0.004, -0.001, model="fisheye", focal=290),
}


@pytest.mark.parametrize("calibration", LENSES.values(), ids=LENSES)
def test_projection_agrees_with_opencv(calibration):
    points = np.random.default_rng(0).uniform((-1.2, -0.9, 1.5), (1.2, 0.9, 3), (50, 1, 3))
    matrix = np.array([[calibration.fx, 0, calibration.cx], [0, calibration.fy, calibration.cy], [0, 0, 1]])
    project = cv2.fisheye.projectPoints if calibration.model == "fisheye" else cv2.projectPoints
    expected = project(
        points, np.zeros(3), np.zeros(3), matrix, np.array(calibration.distortion or [0.0] * 4)
    )[0]
    camera = CameraModel(calibration)
    assert camera.project(points) == pytest.approx(expected.reshape(50, 1, 2), abs=1e-6)
    assert camera.project_point(tuple(points[0, 0].tolist())) == pytest.approx(expected.ravel()[:2].tolist())


@pytest.mark.parametrize("camera", [*map(CameraModel, LENSES.values())], ids=LENSES)
@given(st.floats(0, 639), st.floats(0, 479))
def test_every_pixel_comes_back_to_itself(camera, column, row):
    assert camera.project(camera.unproject([(column, row)]))[0] == pytest.approx([column, row], abs=0.01)


def test_points_past_the_turn_of_the_polynomial_are_not_folded_into_the_image():
    camera = CameraModel(lens(-0.3))
    back_at_the_centre = (math.sqrt(1 / 0.3), 0.0, 1.0)
    for point in (back_at_the_centre, (0.1, 0.0, -1.0), (0.0, 0.0, 0.0)):
        assert camera.project_point(point) is None
        assert np.isnan(camera.project([point, (0, 0, 1)])).tolist() == [[True, True], [False, False]]


def test_half_angles():
    view = CameraModel(lens()).half_angles
    expected = [325.5 / 420, 314.5 / 420, 236.5 / 428.4, 243.5 / 428.4]
    assert np.tan([view.left, view.right, view.up, view.down]) == pytest.approx(expected)
    assert math.degrees(2 * CameraModel(VGA).half_angles.left) == pytest.approx(90, abs=0.01)


def test_a_tilted_sensor_is_refused():
    with pytest.raises(InputError, match="tilted sensor"):
        CameraModel(VGA.model_copy(update={"distortion": (*[0.0] * 12, 0.01, 0.0)}))
