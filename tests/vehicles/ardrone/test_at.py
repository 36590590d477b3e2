import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.vehicles.ardrone import at
from alight.vehicles.parrot.piloting import HOVER, Deflection

sticks = st.floats(-1, 1).map(lambda value: value + 0.0)


def test_floats_travel_as_their_bits_and_forward_is_negative():
    command = at.steering(Deflection(forward=0.8, right=0.1, up=0.5, clockwise=1.0))
    assert command.encode(7) == b"AT*PCMD=7,1,1036831949,-1085485875,1056964608,1065353216\r"


def test_hovering_clears_the_flag_and_sends_no_negative_zero():
    assert at.steering(HOVER).encode(1) == b"AT*PCMD=1,0,0,0,0,0\r"


def test_every_ref_keeps_the_neutral_trims():
    assert [command.arguments[0] for command in (at.LAND, at.FLY, at.TOGGLE_EMERGENCY)] == [
        290717696,
        290718208,
        290717952,
    ]


def test_strings_are_quoted_and_bare_commands_have_no_comma():
    assert at.AtCommand("CONFIG", ("a:b", "0.21")).encode(3) == b'AT*CONFIG=3,"a:b","0.21"\r'
    assert at.RESET_WATCHDOG.encode(4) == b"AT*COMWDG=4\r"


@given(sticks, sticks, sticks, sticks)
def test_steering_matches_pyardrone(forward, right, up, clockwise):
    theirs = pytest.importorskip("pyardrone.at").PCMD(1, right, 0.0 - forward, up, clockwise)
    assert at.steering(Deflection(forward, right, up, clockwise)).encode(9) == theirs._pack(9)
