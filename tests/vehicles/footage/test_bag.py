import cv2
import numpy as np
import pytest

from alight.errors import InputError
from alight.vehicles.footage.opening import open_footage
from tests.vehicles.footage.clips import BagWriter

GREY = np.add.outer(np.arange(48) * 4, np.arange(64)).astype(np.uint8)
RED = np.dstack([GREY, GREY * 0, GREY * 0])
RED_LUMA = GREY * 0.299


@pytest.mark.parametrize("kind", ["ros1", "sqlite3", "mcap"])
def test_reads_pictures_their_stamps_and_their_calibration(tmp_path, kind):
    bag = BagWriter(kind)
    bag.add_camera_info("/front/camera_info", 64, 48, 99.0)
    bag.add_camera_info("/down/camera_info", 64, 48, 50.0)
    for time in (0.5, 0.6, 1.25):
        bag.add_image("/down/image_raw", time, GREY, "mono8", padding=3)
    path = bag.write(tmp_path)
    for source in [path, *path.glob("flight*")]:
        footage = open_footage(source)
        pictures = list(footage.pictures())
        assert [picture.time for picture in pictures] == pytest.approx([0, 0.1, 0.75])
        assert np.array_equal(pictures[2].image, GREY)
        assert (footage.calibration.fx, footage.calibration.distortion[0]) == (50, -0.1)


def test_reads_each_encoding(tmp_path):
    mosaic = GREY * 0
    mosaic[::2, ::2] = GREY[::2, ::2]
    cases = {
        "rgb8": (RED, RED_LUMA),
        "bgr8": (RED[..., ::-1].copy(), RED_LUMA),
        "bayer_rggb8": (mosaic, RED_LUMA),
        "yuv422": (np.dstack([GREY * 0, GREY]), GREY),
        "yuv422_yuy2": (np.dstack([GREY, GREY * 0]), GREY),
        "mono16": (GREY.astype("<u2") * 4, GREY * (255 / 251)),
    }
    bag = BagWriter("sqlite3")
    for encoding, (pixels, _) in cases.items():
        bag.add_image("/image", 0, pixels, encoding)
    for picture, (_, grey) in zip(open_footage(bag.write(tmp_path)).pictures(), cases.values(), strict=True):
        assert np.allclose(picture.image, grey, atol=3)


def test_compressed_rectified_pictures_take_the_projection_matrix(tmp_path):
    bag = BagWriter("ros1")
    bag.add_camera_info("/down/camera_info", 64, 48, 50.0, rectified_focal=45.0)
    data = cv2.imencode(".png", GREY)[1].ravel()
    bag.add("/down/image_rect/compressed", "CompressedImage", 0, format="png", data=data)
    footage = open_footage(bag.write(tmp_path))
    assert np.array_equal(next(footage.pictures()).image, GREY)
    assert (footage.calibration.fx, footage.calibration.distortion) == (45, ())


def test_an_uncalibrated_camera_gives_no_calibration_and_says_so(tmp_path):
    bag = BagWriter("mcap")
    bag.add_camera_info("/camera_info", 64, 48, 0.0)
    bag.add_image("/image", 0, GREY, "mono8")
    footage = open_footage(bag.write(tmp_path))
    assert footage.calibration is None
    assert "uncalibrated" in footage.notes[0]


def test_two_cameras_need_a_topic(tmp_path):
    bag = BagWriter("ros1")
    bag.add_image("/left/image", 0, GREY, "mono8")
    bag.add_image("/right/image", 0, GREY // 2, "mono8")
    path = bag.write(tmp_path)
    with pytest.raises(InputError, match="--topic: /left/image, /right/image"):
        open_footage(path)
    assert np.array_equal(next(open_footage(path, topic="right/image").pictures()).image, GREY // 2)


@pytest.mark.parametrize("kind", ["ros1", "sqlite3", "mcap"])
def test_a_cut_bag_is_refused_with_the_repair(tmp_path, kind):
    bag = BagWriter(kind)
    for time in range(20):
        bag.add_image("/image", time, GREY, "mono8")
    path = bag.write(tmp_path)
    file = next(path.glob("flight*"), path)
    file.write_bytes(file.read_bytes()[:30_000])
    with pytest.raises(InputError, match="reindex"):
        open_footage(path)
