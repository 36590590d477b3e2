import time
from contextlib import closing

import numpy as np

from alight.vehicles.cameras.newest import NewestFrame, ReconnectingCamera


def picture(level):
    return np.full((4, 6), level, np.uint8)


def test_only_the_newest_frame_is_kept_and_it_is_handed_out_once():
    camera = NewestFrame(lambda: 7.0)
    for level in range(100):
        camera.publish(picture(level))
    frame = camera.newest(0)
    assert (frame.index, frame.arrival_time, frame.image[0, 0]) == (99, 7.0, 99)
    assert camera.newest(0) is None


def test_a_frozen_picture_is_no_picture():
    camera = NewestFrame(time.monotonic)
    camera.publish(picture(1))
    assert camera.newest(0)
    camera.publish(picture(1))
    assert camera.newest(0) is None
    assert "frozen" in camera.fault
    camera.publish(picture(2))
    assert camera.newest(0).index == 2
    assert camera.fault is None


def test_a_source_that_fails_is_opened_again():
    faults = []

    class Flaky(ReconnectingCamera):
        def pictures(self):
            faults.append(self.fault)
            if len(faults) == 1:
                raise RuntimeError("unplugged")
            yield picture(5)

    with closing(Flaky(time.monotonic)) as camera:
        assert camera.newest(10).image[0, 0] == 5
    assert faults[:2] == [None, "unplugged"]
