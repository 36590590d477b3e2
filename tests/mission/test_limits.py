"""The fence and the gate, which stand between any mode and the vehicle."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.configs.settings import SafetySettings
from alight.frames import IDENTITY, ZERO, spatial
from alight.messages import Capabilities, Command, Setpoint, VehicleState
from alight.mission.fence import Fence
from alight.mission.gate import gated

numbers = st.floats(-100, 100)


@given(st.complex_numbers(max_magnitude=25), st.floats(-0.3, 0.3), st.floats(0, 3))
def test_a_vehicle_that_lags_and_brakes_at_4_never_passes_fence_or_ceiling(wanted, turn_rate, climb_rate):
    fence = Fence(SafetySettings(fence_radius=40, ceiling=8), None)
    position = velocity = 0j
    height = rising = 0.0
    for tick in range(1500):
        asked = Setpoint(wanted * complex(math.e) ** (1j * turn_rate * tick * 0.02), 0j, climb_rate)
        allowed = fence.limit(asked, VehicleState(0, spatial(position, height), ZERO, IDENTITY, 0))
        push = 3 * (allowed.velocity - velocity)
        velocity += 0.02 * push / max(1, abs(push) / 4)
        rising += 0.02 * 4 * (allowed.climb_rate - rising)
        position, height = position + 0.02 * velocity, height + 0.02 * rising
        assert abs(position) < 40
        assert height < 8


def test_from_outside_the_fence_the_only_way_is_back():
    fence = Fence(SafetySettings(fence_radius=10), None)
    allowed = fence.limit(Setpoint(3 + 1j, 2 + 0j), VehicleState(0, (12, 0, 3), ZERO, IDENTITY, 0))
    assert allowed.velocity.real < 0
    assert allowed.acceleration == 0


@given(st.tuples(numbers, numbers), st.tuples(numbers, numbers), numbers, numbers)
def test_the_gate_clips_to_what_the_vehicle_declares(velocity, acceleration, climb_rate, yaw_rate):
    command = gated(Command(velocity, acceleration, climb_rate, yaw_rate), Capabilities(max_tilt=0.3), 3.0)
    assert math.hypot(*command.velocity) <= 3.0 + 1e-9
    assert math.hypot(*command.acceleration) <= 9.81 * math.tan(0.3)
    assert -1.5 <= command.climb_rate <= 3.0
    assert abs(command.yaw_rate) <= 1.5


@pytest.mark.parametrize(
    "command",
    [
        Command((math.nan, 0)),
        Command(None, (0, math.inf)),
        Command(climb_rate=math.nan),
        Command(yaw_rate=-math.inf),
    ],
)
def test_the_gate_refuses_what_is_not_finite(command):
    with pytest.raises(ArithmeticError):
        gated(command, Capabilities(), 3.0)
