"""Needs no ROS: any object with a message's fields will do."""

import math
from types import SimpleNamespace as Message

import pytest
from hypothesis import given
from hypothesis import strategies as st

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


@pytest.mark.parametrize(("stamp", "is_news"), [(1000, False), (0, True)], ids=["stamped", "never stamped"])
def test_a_message_that_is_published_again_is_no_news(stamp, is_news):
    reader = OdometryReader(twist_in_body=True)
    assert reader.read(odometry(stamp), 1, 1000)
    assert bool(reader.read(odometry(stamp), 2, 1001)) is is_news


@given(st.lists(st.tuples(st.integers(0, 2**31), st.lists(st.floats(), min_size=3, max_size=3), st.floats())))
def test_any_numbers_give_a_finite_sample_from_the_past_or_none(messages):
    reader = OdometryReader(twist_in_body=True)
    for arrival, (stamp, vector, lean) in enumerate(messages):
        message = odometry(stamp)
        message.pose.pose.position = message.twist.twist.linear = Message(
            **dict(zip("xyz", vector, strict=True))
        )
        message.pose.pose.orientation.x = lean
        if sample := reader.read(message, arrival, 1000 + arrival):
            assert all(map(math.isfinite, (*sample.position, *sample.velocity, *sample.world_from_body)))
            assert sample.time <= arrival
