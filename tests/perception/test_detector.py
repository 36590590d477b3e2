from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from alight.perception.detector import detector_for
from alight.perception.layout import draw_pad
from benchmarks.perception_scenes import PAD

DETECTOR = detector_for("tag36h11")


@pytest.mark.parametrize("shape", [(0, 0), (4, 300), (300, 1), (16, 16), (17, 301)])
def test_slivers_that_would_crash_the_library_hold_no_tags(shape):
    assert DETECTOR.detect(np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)) == []


def test_threads_can_share_a_detector():
    image = draw_pad(PAD, 200)
    with ThreadPoolExecutor(4) as pool:
        assert {len(tags) for tags in pool.map(DETECTOR.detect, [image] * 40)} == {
            len(DETECTOR.detect(image))
        }


def test_limits_reach_the_library_and_last_for_one_call():
    faint = draw_pad(PAD, 150) // 8 + 100
    assert not DETECTOR.detect(faint, least_contrast=40)
    assert {tag.id for tag in DETECTOR.detect(faint, shortest_outline=310)} == {0, 1, 2, 3}
    assert {tag.id for tag in DETECTOR.detect(faint)} == set(range(8))
