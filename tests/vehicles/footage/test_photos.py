import cv2
import numpy as np
import pytest
from PIL import Image

from alight.errors import InputError
from alight.vehicles.footage.opening import open_footage

RAMP = np.add.outer(np.arange(40) * 4, np.arange(60)).astype(np.uint8)


def test_a_folder_is_read_in_natural_order_without_its_other_files(tmp_path):
    names = ["f1.png", "F2.JPG", "f10.png", "f10b.bmp", "f100.tif"]
    for name in names:
        Image.fromarray(RAMP).save(tmp_path / name)
    for other in ("notes.txt", "._f1.png", "Thumbs.db"):
        (tmp_path / other).write_text("not a picture")
    (tmp_path / "more.png").mkdir()
    footage = open_footage(tmp_path)
    assert [picture.file for picture in footage.pictures()] == names
    assert (footage.faults, footage.continuous) == ([], False)


def test_a_frame_rate_makes_a_folder_a_sequence(tmp_path):
    for index in range(3):
        Image.fromarray(RAMP).save(tmp_path / f"{index}.png")
    footage = open_footage(tmp_path, fps=20)
    assert [picture.time for picture in footage.pictures()] == [0, 0.05, 0.1]
    assert footage.continuous


@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, 1), (8, 3)])
def test_exif_rotation_agrees_with_opencv(tmp_path, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(RAMP).save(tmp_path / "a.jpg", exif=exif)
    (picture,) = open_footage(tmp_path / "a.jpg").pictures()
    assert np.allclose(picture.image, cv2.imread(str(tmp_path / "a.jpg"), cv2.IMREAD_GRAYSCALE), atol=2)
    assert np.allclose(picture.image, np.rot90(RAMP, -picture.turns), atol=3)
    assert picture.turns == turns


def test_deep_and_transparent_images_keep_their_contrast(tmp_path):
    cv2.imwrite(str(tmp_path / "1.png"), RAMP.astype(np.uint16) * 16)
    cv2.imwrite(str(tmp_path / "2.png"), np.dstack([RAMP * 0] * 3 + [255 - RAMP]))
    deep, transparent = open_footage(tmp_path).pictures()
    assert np.allclose(deep.image, RAMP * (255 / RAMP.max()), atol=1)
    assert np.allclose(transparent.image, RAMP, atol=1)


def test_a_damaged_photo_is_named_and_the_rest_are_read(tmp_path):
    for name in ("1.jpg", "2.jpg", "3.jpg"):
        Image.fromarray(RAMP).save(tmp_path / name)
    (tmp_path / "2.jpg").write_bytes((tmp_path / "2.jpg").read_bytes()[:-100])
    footage = open_footage(tmp_path)
    assert [picture.index for picture in footage.pictures()] == [0, 2]
    assert footage.faults[0].startswith("2.jpg")


@pytest.mark.parametrize("size", [(8193, 20), (100, 4)])
def test_a_size_past_the_limits_is_refused(tmp_path, size):
    Image.new("1", size).save(tmp_path / "a.png")
    with pytest.raises(InputError, match="16 to 8192 px"):
        list(open_footage(tmp_path / "a.png").pictures())
