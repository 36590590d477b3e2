import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.frames import GRAVITY, UP, from_euler, rotate
from alight.messages import Capabilities, Command
from alight.vehicles.parrot.piloting import deflection_for, from_compass_angles

LIMITS = Capabilities(max_tilt=0.3, max_climb=0.5, max_yaw_rate=2.0)


@given(st.floats(-2, 2), st.floats(-2, 2), st.floats(-4, 4))
def test_the_sticks_lean_the_thrust_toward_the_acceleration(east, north, heading):
    sticks = deflection_for(Command(acceleration=(east, north)), heading, LIMITS)
    x, y, z = rotate(from_euler(sticks.right * 0.3, sticks.forward * 0.3, heading), UP)
    assert (GRAVITY * x / z, GRAVITY * y / z) == pytest.approx((east, north), abs=1e-9)


def test_too_much_is_cut_to_full_stick_and_keeps_its_direction():
    sticks = deflection_for(Command(acceleration=(40, 30), climb_rate=-9, yaw_rate=9), 0.0, LIMITS)
    assert (sticks.up, sticks.clockwise) == (-1, -1)
    assert -sticks.right / sticks.forward == pytest.approx(0.75, abs=0.02)
    assert math.hypot(sticks.right, sticks.forward) == pytest.approx(1, abs=0.01)


def test_without_an_acceleration_the_vehicle_holds_its_own_position():
    assert not deflection_for(Command(climb_rate=0.2), 0.0, LIMITS).tilting


def test_compass_angles():
    nose = rotate(from_compass_angles(0, 0.1, 0), (1, 0, 0))
    left_wing = rotate(from_compass_angles(0.1, 0, math.pi / 2), (0, 1, 0))
    assert nose == pytest.approx((0, math.cos(0.1), math.sin(0.1)))
    assert left_wing == pytest.approx((0, math.cos(0.1), math.sin(0.1)))
