import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from alight.configs.calibration import Calibration, StoredCalibration
from alight.configs.camera_info import camera_info_yaml
from alight.errors import InputError

load = TypeAdapter(StoredCalibration).validate_python
GEOMETRY = {"width": 640, "height": 480, "fx": 500.0, "fy": 502.0, "cx": 325.0, "cy": 236.0}
PINHOLE = Calibration(**GEOMETRY, distortion=(-0.2, 0.05, 1e-3, -2e-05, 0.01))
RATIONAL = Calibration(**GEOMETRY, distortion=(0.4, -0.1, 1e-3, -2e-3, 0.01, 0.6, -0.05, 0.02))
FISHEYE = Calibration(**GEOMETRY, model="fisheye", distortion=(-0.03, 0.01, -0.002, 0.0005))
RAYS = np.array([[0.3, -0.2, 1.0], [-0.5, 0.35, 1.0], [0.0, 0.0, 1.0]])


def matrix(camera):
    return np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])


def project(camera, rays):
    lens = cv2.fisheye if camera.model == "fisheye" else cv2
    pixels, _ = lens.projectPoints(
        rays[None], np.zeros(3), np.zeros(3), matrix(camera), np.array(camera.distortion)
    )
    return pixels.reshape(-1, 2)


def write_with_opencv(path, camera, **extra):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    content = {"image_width": camera.width, "image_height": camera.height, "camera_matrix": matrix(camera)}
    for key, value in (content | {"distortion_coefficients": np.array([camera.distortion])} | extra).items():
        storage.write(key, value)
    storage.release()
    return path


@pytest.mark.parametrize(
    ("name", "width", "fx", "cy", "last_term"),
    [
        ("ros-bebop2.yaml", 856, 537.292878, 240.226888, 0.0),
        ("opencv-picamera.yml", 640, 492.602812, 248.299059, 0.493135314),
        ("kalibr-euroc.yaml", 752, 458.654, 248.375, 1.76187114e-05),
    ],
)
def test_reads_real_files(shared_data, name, width, fx, cy, last_term):
    camera = load(shared_data / "calibrations" / name)
    assert (camera.width, camera.fx, camera.cy, camera.distortion[-1]) == pytest.approx(
        (width, fx, cy, last_term)
    )


@pytest.mark.parametrize("suffix", ["yml", "xml", "json"])
@pytest.mark.parametrize("camera", [PINHOLE, RATIONAL, FISHEYE])
def test_reads_what_opencv_writes(tmp_path, suffix, camera):
    path = write_with_opencv(tmp_path / f"c.{suffix}", camera, fisheye_model=int(camera is FISHEYE))
    assert load(path) == camera


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("camera", [PINHOLE, RATIONAL, FISHEYE])
def test_camera_info_comes_back_unchanged(tmp_path, camera, encoding):
    (tmp_path / "c.yaml").write_text(camera_info_yaml(camera), encoding, newline="\r\n")
    assert load(tmp_path / "c.yaml") == camera


def test_reads_a_kalibr_fisheye_and_an_echoed_topic(tmp_path):
    (tmp_path / "kalibr.yaml").write_text(
        "cam0: {camera_model: pinhole, intrinsics: [500, 502, 325, 236], resolution: [640, 480],\n"
        "  distortion_model: equidistant, distortion_coeffs: [-0.03, 0.01, -2e-3, 5e-4]}"
    )
    (tmp_path / "echo.yaml").write_text(
        'height: 480\nwidth: 640\ndistortion_model: "plumb_bob"\nD: [-0.2, 0.05, 0.001, -2e-05, 0.01]\n'
        "K: [500.0, 0.0, 325.0, 0.0, 502.0, 236.0, 0.0, 0.0, 1.0]\n---\n"
    )
    assert load(tmp_path / "kalibr.yaml") == FISHEYE
    assert load(tmp_path / "echo.yaml") == PINHOLE


@pytest.mark.parametrize(
    ("camera", "extra", "cause"),
    [
        (FISHEYE, {}, "could be a fisheye's or a pinhole's"),
        (PINHOLE, {"camera_matrix": matrix(PINHOLE).T.copy()}, "transposed"),
        (PINHOLE, {"camera_matrix": np.zeros((3, 3))}, "uncalibrated"),
        (PINHOLE, {"distortion_model": "double_sphere"}, "double_sphere"),
    ],
)
def test_names_what_is_wrong_with_a_file(tmp_path, camera, extra, cause):
    with pytest.raises(InputError, match=cause):
        load(write_with_opencv(tmp_path / "c.yml", camera, **extra))


@pytest.mark.parametrize(
    ("right", "typed", "message"),
    [
        ("distortion_model", "distortion_modle", "distortion_modle: .* Did you mean 'distortion_model'"),
        ("image_width", "image_widht", "image_widht: .* Did you mean 'image_width'"),
        ("camera_name: camera", "Image_Width: 641", "image_width: given twice"),
        ("plumb_bob", "plumbbob", "distortion_model: .* Did you mean 'plumb_bob'"),
        ("502.0", "abc", "camera_matrix: must hold numbers"),
        ("0.05", "true", "distortion_coefficients: must hold numbers"),
        ("0.05", ".nan", "distortion_coefficients: nan is not finite"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(tmp_path, right, typed, message):
    (tmp_path / "c.yaml").write_text(camera_info_yaml(PINHOLE).replace(right, typed))
    with pytest.raises(InputError, match=rf"c\.yaml: .*{message}"):
        load(tmp_path / "c.yaml")


def test_no_break_spaces_are_spaces(tmp_path):
    (tmp_path / "c.yaml").write_text(camera_info_yaml(PINHOLE).replace(" ", "\xa0"), "utf-8")
    assert load(tmp_path / "c.yaml") == PINHOLE


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"fy": 1900}, "nearly square"),
        ({"cx": 640}, "principal point"),
        ({"width": 1280, "height": 960}, "principal point"),
        ({"fx": 3.6, "fy": 3.6}, "field of view"),
        ({"fx": 90_000, "fy": 90_000}, "field of view"),
        ({"distortion": (-2.5, 0, 0, 0)}, "folds"),
        ({"distortion": (0, 0, 0, 0, 900)}, "scales"),
        ({"distortion": (0, 0, 0.4, 0)}, "tangential"),
        ({"model": "fisheye", "distortion": (0.1, 0, 0, 0, 0.1)}, "4 coefficients"),
    ],
)
def test_refuses_what_no_camera_gives(change, cause):
    with pytest.raises(ValidationError, match=cause):
        load(GEOMETRY | change)


@given(st.data())
def test_a_damaged_file_loads_or_is_refused(tmp_path_factory, data):
    content = bytearray(camera_info_yaml(PINHOLE).encode())
    start = data.draw(st.integers(0, len(content)))
    content[start : start + data.draw(st.integers(0, 30))] = data.draw(st.binary(max_size=4))
    path = tmp_path_factory.getbasetemp() / "damaged.yaml"
    path.write_bytes(content)
    try:
        assert load(path).fx > 0
    except (InputError, ValidationError) as error:
        assert str(error)


def test_rescaling_follows_opencvs_resize():
    small = PINHOLE.rescaled(320, 240)
    image = np.zeros((480, 640), np.float32)
    image[236, 325] = 1
    spot = cv2.moments(
        cv2.resize(cv2.GaussianBlur(image, (0, 0), 4), (320, 240), interpolation=cv2.INTER_AREA)
    )
    assert (small.cx, small.cy) == pytest.approx(
        (spot["m10"] / spot["m00"], spot["m01"] / spot["m00"]), abs=0.01
    )
    assert (small.fx, small.fy) == (250, 251)


def test_another_shape_is_refused_with_both_sizes():
    with pytest.raises(InputError, match=r"640×480.*1280×720"):
        PINHOLE.rescaled(1280, 720)


@pytest.mark.parametrize("camera", [PINHOLE, RATIONAL, FISHEYE])
def test_a_turned_calibration_projects_to_the_turned_pixels(camera):
    x, y = project(camera, RAYS).T
    turned_rays = RAYS[:, [1, 0, 2]] * [-1, 1, 1]
    expected = np.column_stack([camera.height - 1 - y, x])
    assert project(camera.turned_clockwise(), np.ascontiguousarray(turned_rays)) == pytest.approx(expected)
