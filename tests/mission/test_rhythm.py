import math

import pytest

from alight.frames import ZERO, spatial
from alight.messages import PadEstimate
from alight.mission.alarm import ManoeuvreAlarm
from alight.mission.rhythm import Rhythm


def watched(acceleration_at, seconds):
    alarm, rhythm = ManoeuvreAlarm(), Rhythm()
    for tick in range(round(seconds * 50)):
        pad = PadEstimate(ZERO, ZERO, spatial(acceleration_at(tick / 50)), 0, 0, 0.01, 0.01, 0)
        alarm.watch(pad, tick / 50, near=False)
        rhythm.watch(alarm.change, 3 + 0j, 0.02)
    return rhythm


def weaving(time):
    return 0.8j if time // 2.5 % 2 else -0.8j


@pytest.mark.parametrize("seconds", [5.5, 6.5, 9.0])
def test_after_two_manoeuvres_the_lull_is_what_is_left_of_their_interval(seconds):
    assert watched(weaving, seconds).likely_lull == pytest.approx(2.5 - seconds % 2.5, abs=0.05)


def test_one_manoeuvre_promises_no_lull():
    assert watched(weaving, 3.0).likely_lull <= 0


def test_a_steady_turn_is_no_manoeuvre_once_it_has_been_watched():
    def circling(time):
        return 1.8 * math.e ** (0.42j * time)

    assert watched(circling, 3.0).likely_lull <= 0
    assert watched(circling, 6.5).likely_lull == math.inf


@pytest.mark.parametrize(("push", "lull"), [(1.2j, 1.5), (1.2, -0.5)], ids=["steering", "speeding up"])
def test_only_a_turn_of_the_wheel_promises_a_lull_the_first_time(push, lull):
    assert watched(lambda time: push * (time >= 2), 2.5).sure_lull == pytest.approx(lull, abs=0.05)
