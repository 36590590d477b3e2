"""Needs no ROS: any object with a message's fields will do."""

from types import SimpleNamespace as Message

import pytest

from alight.vehicles.ros2.odometry import OdometryReader


def odometry(stamp, w=1.0):
    zero = Message(x=0.0, y=0.0, z=0.0)
    return Message(
        header=Message(stamp=Message(sec=int(stamp), nanosec=round(stamp % 1 * 1e9))),
        pose=Message(pose=Message(position=zero, orientation=Message(w=w, **vars(zero)))),
        twist=Message(twist=Message(linear=zero)),
    )


@pytest.mark.parametrize(
    ("clock_error", "times"),
    [(0, [1, 2]), (3600, [1.03, 2.03]), (-0.4, [1.03, 2.03])],
    ids=["set", "ahead", "behind"],
)
def test_stamps_are_believed_only_from_a_clock_set_like_ours(clock_error, times):
    reader = OdometryReader(twist_in_body=True)
    samples = [
        reader.read(odometry(1000 + sent + clock_error), sent + delay, 1000 + sent + delay)
        for sent, delay in [(1, 0.03), (2, 0.2)]
    ]
    assert [sample.time for sample in samples] == pytest.approx(times, abs=0.002)


def test_an_orientation_left_at_zero_is_no_estimate():
    assert OdometryReader(twist_in_body=True).read(odometry(1, w=0.0), 1, 1) is None
