import numpy as np
import pytest

from alight.records.annotation import grey_from_jpeg, jpeg


def test_a_logged_frame_comes_back():
    assert (grey_from_jpeg(jpeg(np.full((16, 8192), 90, np.uint8))) == 90).all()


@pytest.mark.parametrize("content", [b"", b"\xff\xd8\xff", jpeg(np.zeros((16, 8193), np.uint8))], ids=len)
def test_a_damaged_or_oversized_frame_is_not_decoded(content):
    assert grey_from_jpeg(content) is None
