import math

import pytest

from alight.frames import GRAVITY, IDENTITY, ZERO
from alight.messages import Capabilities, Telemetry
from alight.mission.ground_sense import GroundSense

PRESSED_AT = 2.0


def certain(impact=8.0, sink=0.3, sink_after=0.0, lift_after=0.0, gap=False, max_descent=1.5):
    sense = GroundSense(Capabilities(max_descent=max_descent))
    for tick in range(120):
        time = tick * 0.02
        sinking, lift = (sink, impact * (tick == 98)) if time <= PRESSED_AT else (sink_after, lift_after)
        if not (gap and 103 < tick < 115):
            sense.update(Telemetry(time, ZERO, (0, 0, -sinking), IDENTITY, (0, 0, GRAVITY + lift)), -0.3)
    return sense.certain(PRESSED_AT)


def test_an_impact_and_then_no_fall_is_the_ground():
    assert certain()


@pytest.mark.parametrize(
    "doubt",
    [
        {"impact": 1.5},
        {"impact": math.inf},
        {"sink": 1.5},
        {"sink_after": 0.8},
        {"lift_after": -3.0},
        {"lift_after": math.nan},
        {"gap": True},
        {"max_descent": 0.5},
    ],
    ids=str,
)
def test_any_one_doubt_is_enough_to_leave_the_motors_running(doubt):
    assert not certain(**doubt)
