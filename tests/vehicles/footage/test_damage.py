"""Whatever is wrong with a file or a message, it gives grey pictures or one clear error."""

import io
import struct
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from alight.errors import InputError
from alight.vehicles.footage.footage import MIN_SIDE
from alight.vehicles.footage.opening import open_footage
from alight.vehicles.footage.photos import FORMATS, decode_image
from alight.vehicles.footage.ros_image import ENCODINGS, grey_from_message
from tests.vehicles.damage import damaged
from tests.vehicles.footage.clips import BagWriter

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
GREY = np.add.outer(np.arange(16) * 8, np.arange(20)).astype(np.uint8)


def assert_grey(image):
    assert (image.dtype, image.ndim) == (np.uint8, 2)
    assert min(image.shape) >= MIN_SIDE


@given(
    encoding=st.sampled_from([*ENCODINGS, "32FC1", ""]),
    size=st.tuples(*[st.integers(15, 19)] * 2),
    step=st.integers(0, 80),
    shortfall=st.sampled_from([0, 0, 0, 1, -5]),
    is_bigendian=st.booleans(),
)
def test_a_ros_image_of_any_shape(encoding, size, step, shortfall, is_bigendian):
    height, width = size
    data = np.random.default_rng(0).bytes(max(height * step - shortfall, 0))
    message = SimpleNamespace(
        height=height, width=width, step=step, encoding=encoding, is_bigendian=is_bigendian, data=data
    )
    with suppress(ValueError):
        image = grey_from_message(message)
        assert_grey(image)
        assert image.shape == size
        assert shortfall <= 0


@pytest.mark.parametrize(
    ("kind", "depth"), [*((kind, "u1") for kind in FORMATS), ("TIFF", "f4"), ("PNG", "u2")]
)
@given(st.data())
def test_a_photo(kind, depth, data):
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(GREY.astype(depth)).save(file, kind, exif=exif)
    with suppress(ValueError):
        assert_grey(decode_image(io.BytesIO(data.draw(damaged(file.getvalue()))))[0])


@pytest.fixture(scope="module", params=["ros1", "sqlite3", "mcap"])
def bag(request, tmp_path_factory):
    writer = BagWriter(request.param)
    writer.add_camera_info("/camera_info", 20, 16, 18.0)
    for time in range(5):
        writer.add_image("/image", time, GREY, "mono8")
    path = writer.write(tmp_path_factory.mktemp("bag"))
    file = next(path.glob("flight*"), path)
    return file, file.read_bytes()


@given(st.data())
def test_a_bag(bag, data):
    file, whole = bag
    file.write_bytes(data.draw(damaged(whole)))
    with suppress(InputError):
        for picture in open_footage(file).pictures():
            assert_grey(picture.image)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP"])
@pytest.mark.parametrize("wrong_type", [1, 2, 7])
def test_an_exif_field_of_the_wrong_type(kind, wrong_type):
    exif, file = Image.Exif(), io.BytesIO()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.XResolution: 72.0})
    Image.fromarray(GREY).save(file, kind, exif=exif)
    order = "<" if kind == "TIFF" else ">"
    sound, wrong = (struct.pack(f"{order}2H", ExifTags.Base.XResolution, code) for code in (5, wrong_type))
    assert sound in file.getvalue()
    with suppress(ValueError):
        assert_grey(decode_image(io.BytesIO(file.getvalue().replace(sound, wrong)))[0])
