import cmath
import math
from random import Random

import pytest

from alight.configs.settings import Settings
from alight.control.rbf.adaptation import MAX_ADDED_SINK, MAX_HORIZONTAL, RbfAdaptation
from alight.control.slots import Regime
from alight.frames import ZERO, horizontal, spatial
from alight.messages import Capabilities

DT = 0.02


def regime(velocity=0j, clearance=5.0, error=ZERO):
    return Regime(spatial(velocity), clearance, error)


def after(seconds, lesson):
    adaptation = RbfAdaptation(Settings(), Capabilities())
    for tick in range(round(seconds / DT)):
        adaptation.learn(*lesson(tick * DT), DT)
    return adaptation


def circling(drag):
    def lesson(time):
        velocity = 4 * cmath.exp(1j * time)
        return regime(velocity), spatial(-drag * (velocity - 3))

    return after(120, lesson)


def test_it_learns_how_drag_grows_with_speed_in_a_steady_wind():
    adaptation = circling(0.25)
    north, south = (horizontal(adaptation.predict(regime(speed))) for speed in (4j, -4j))
    assert (north - south) / 8j == pytest.approx(-0.25, abs=0.04)


def test_gusts_at_a_hover_are_not_fed_forward():
    random, gust, largest = Random(1), 0j, 0.0
    adaptation = RbfAdaptation(Settings(), Capabilities())
    for tick in range(3000):
        gust += -gust * DT / 1.5 + 0.7 * math.sqrt(2 * DT / 1.5) * complex(random.gauss(), random.gauss())
        before = horizontal(adaptation.predict(regime()))
        adaptation.learn(regime(), spatial(gust), DT)
        largest = max(largest, abs(horizontal(adaptation.predict(regime())) - before)) if tick > 500 else 0.0
    assert largest < 0.01


def test_it_learns_ground_effect_and_leaves_high_flight_alone():
    def lesson(time):
        clearance = 0.6 + 0.6 * math.cos(2 * time)
        return regime(clearance=clearance), (0, 0, -1.0 + 0.5 * math.exp(-clearance / 0.2))

    adaptation = after(40, lesson)
    assert adaptation.predict(regime(clearance=0.05))[2] == pytest.approx(0.39, abs=0.12)
    assert adaptation.predict(regime(clearance=10))[2] == pytest.approx(0, abs=1e-6)


def test_wild_residuals_give_a_bounded_output():
    assert abs(horizontal(circling(30).predict(regime(4j)))) == pytest.approx(MAX_HORIZONTAL)
    adaptation = after(20, lambda time: (regime(clearance=time % 1), (0, 0, 50 * (time % 1 < 0.3))))
    assert adaptation.predict(regime(clearance=0.1))[2] * Capabilities().climb_lag == pytest.approx(
        MAX_ADDED_SINK
    )


def test_far_from_its_setpoint_it_hands_back_to_the_pid():
    assert circling(0.25).predict(regime(4j, error=(6.0, 0.0, 0.0))) == ZERO
