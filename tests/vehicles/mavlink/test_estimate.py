import math
from itertools import pairwise

import numpy as np
import pytest
from pymavlink.dialects.v20 import common as mavlink
from pyulog import ULog

from alight.frames import GRAVITY, from_euler, rotate, to_euler, wrap_angle, yaw_of
from alight.vehicles.mavlink.estimate import from_odometry, from_position_and_attitude, was_reset
from alight.vehicles.mavlink.ned import sensor_orientation, swap_body

NED, FRD = mavlink.MAV_FRAME_LOCAL_NED, mavlink.MAV_FRAME_BODY_FRD
FACING_EAST = from_euler(0, 0, math.pi / 2)
LOGS = ("sample_px4_events.ulg", "sample_log_small.ulg")


def odometry(
    position=(1, 2, -3), attitude=FACING_EAST, velocity=(4, 0, 0), frames=(NED, FRD), resets=0, stamp=0
):
    unknown = [math.nan] * 21
    return mavlink.MAVLink_odometry_message(
        stamp, *frames, *position, attitude, *velocity, 0, 0, 0, unknown, unknown, resets
    )


def separately(stamp, position=(0, 0, 0), velocity=(0, 0, 0), angles=(0, 0, 0), rates=(0, 0, 0), age=0):
    return from_position_and_attitude(
        mavlink.MAVLink_local_position_ned_message(stamp, *position, *velocity),
        mavlink.MAVLink_attitude_message(stamp - age, *angles, *rates),
    )


def test_north_east_down_becomes_east_north_up():
    estimate = from_odometry(odometry())
    assert estimate.position == (2, 1, 3)
    assert rotate(estimate.world_from_body, (1, 0, 0)) == pytest.approx((1, 0, 0))
    assert rotate(estimate.world_from_body, (0, 1, 0)) == pytest.approx((0, 1, 0))


def test_nose_up_and_right_side_down_keep_their_meaning():
    attitude = separately(0, angles=(0.2, 0.3, 0)).world_from_body
    assert rotate(attitude, (1, 0, 0)) == pytest.approx((0, math.cos(0.3), math.sin(0.3)))
    assert rotate(attitude, (0, -1, 0))[2] < 0


@pytest.mark.parametrize(("child", "expected"), [(FRD, (4, 0, 0)), (NED, (0, 4, 0))])
def test_odometry_velocity_is_in_the_frame_that_it_names(child, expected):
    assert from_odometry(odometry(frames=(NED, child))).velocity == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "fault",
    [
        {"position": (math.nan, 0, 0)},
        {"attitude": (0, 0, 0, 0)},
        {"attitude": (math.nan,) * 4},
        {"frames": (20, FRD)},
    ],
)
def test_odometry_without_a_valid_estimate_is_no_sample(fault):
    assert from_odometry(odometry(**fault)) is None


def test_an_older_attitude_is_turned_on_to_the_time_of_the_position():
    turning_clockwise = separately(1000, rates=(0, 0, 1.0), age=100)
    assert yaw_of(turning_clockwise.world_from_body) == pytest.approx(math.pi / 2 - 0.1)
    assert separately(1000, age=500) is None


def test_the_reset_counter_decides_even_when_it_wraps():
    before = from_odometry(odometry(resets=255))
    assert was_reset(before, from_odometry(odometry(resets=0, stamp=20_000)))
    assert not was_reset(before, from_odometry(odometry(resets=255, stamp=20_000)))


def test_without_a_counter_a_jump_is_told_from_fast_flight():
    before = separately(0, velocity=(20, 0, 0), rates=(0, 0, 2))
    flown = {"velocity": (20, 0, 0), "rates": (0, 0, 2)}
    assert not was_reset(before, separately(100, (2, 0, 0), angles=(0, 0, 0.2), **flown))
    assert was_reset(before, separately(100, (2, 0.5, 0), angles=(0, 0, 0.2), **flown))
    assert was_reset(before, separately(100, (2, 0, 0), angles=(0, 0, 0.6), **flown))


@pytest.mark.parametrize(
    ("axis", "code"),
    [((1, 0, 0), 0), ((0, -1, 0), 2), ((-1, 0, 0), 4), ((0, 1, 0), 6), ((0, 0, 1), 24), ((0, 0, -1), 25)],
)
def test_range_finder_orientations_are_those_of_px4(axis, code):
    assert sensor_orientation(axis) == code


@pytest.fixture(params=LOGS)
def logged(request, shared_data):
    """A real PX4 log as the messages that it would have streamed, with its own heading and accelerometer."""
    log = ULog(str(shared_data / "px4-logs" / request.param))
    local = log.get_dataset("vehicle_local_position").data

    def alongside(topic, field, count):
        data = log.get_dataset(topic).data
        nearest = np.searchsorted(data["timestamp"], local["timestamp"]).clip(max=len(data["timestamp"]) - 1)
        return np.column_stack([data[f"{field}[{axis}]"][nearest] for axis in range(count)]).tolist()

    attitudes, rates = alongside("vehicle_attitude", "q", 4), alongside("vehicle_angular_velocity", "xyz", 3)
    estimates = [
        separately(
            int(stamp) / 1000,
            [float(local[axis][row]) for axis in "xyz"],
            [float(local[f"v{axis}"][row]) for axis in "xyz"],
            to_euler(attitudes[row]),
            rates[row],
        )
        for row, stamp in enumerate(local["timestamp"])
    ]
    return estimates, local["heading"], alongside("sensor_combined", "accelerometer_m_s2", 3)


def test_a_real_accelerometer_points_up_once_converted(logged):
    estimates, _, forces = logged
    in_world = [
        rotate(each.world_from_body, swap_body(force)) for each, force in zip(estimates, forces, strict=True)
    ]
    assert np.median(in_world, axis=0) == pytest.approx((0, 0, GRAVITY), abs=0.2)


def test_our_heading_agrees_with_the_one_that_px4_logged(logged):
    estimates, headings, _ = logged
    errors = [
        wrap_angle(yaw_of(each.world_from_body) - (math.pi / 2 - heading))
        for each, heading in zip(estimates, headings, strict=True)
    ]
    assert np.median(np.abs(errors)) < 0.005


def test_a_real_flight_raises_no_false_reset(logged):
    assert not any(was_reset(*pair) for pair in pairwise(logged[0]))
