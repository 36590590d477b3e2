"""The regulator against a body that is integrated here, with its feet hanging below a tilting thrust."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.control.contact_regulator import STEP, Approach, ContactRegulator
from alight.frames import GRAVITY

GEAR = 0.15
FINE_STEPS = 50


def landed(approach, time_to_go):
    """The feet's place and velocity, and the body's velocity, at contact."""
    regulator, (place, velocity, thrust, jerk) = ContactRegulator(GEAR), approach
    for steps in range(round(time_to_go / STEP), 0, -1):
        jerk = regulator.jerk(Approach(place, velocity, thrust, jerk), steps * STEP)
        for _ in range(FINE_STEPS):
            thrust += jerk * STEP / FINE_STEPS
            velocity += thrust * STEP / FINE_STEPS
            place += velocity * STEP / FINE_STEPS
    return place - GEAR * thrust / GRAVITY, velocity - GEAR * jerk / GRAVITY, velocity


@given(st.complex_numbers(max_magnitude=0.15), st.complex_numbers(max_magnitude=0.3), st.floats(0.9, 1.4))
def test_with_a_second_to_go_the_feet_come_to_rest_on_the_spot(place, velocity, time_to_go):
    miss, slip, momentum = landed(Approach(place, velocity, 0j, 0j), time_to_go)
    assert abs(miss) < 0.015
    assert max(abs(slip), abs(momentum)) < 0.05


@given(st.complex_numbers(max_magnitude=2), st.floats(0, 0.4))
def test_a_miss_that_is_found_late_is_not_lunged_for(place, time_to_go):
    _, slip, momentum = landed(Approach(place, 0j, 0j, 0j), time_to_go)
    assert max(abs(slip), abs(momentum)) < 0.12


@given(st.complex_numbers(max_magnitude=0.5), st.complex_numbers(max_magnitude=1), st.floats(0, 1))
def test_it_foretells_how_it_will_end(place, velocity, time_to_go):
    approach = Approach(place, velocity, 0.5j, 0j)
    miss, slip, momentum = landed(approach, time_to_go)
    expected = abs(miss), max(abs(slip), abs(momentum))
    assert ContactRegulator(GEAR).errors_at_contact(approach, time_to_go) == pytest.approx(
        expected, abs=0.005
    )
