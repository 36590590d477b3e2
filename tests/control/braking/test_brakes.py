import math
from random import Random

import pytest

from alight.configs.loading import load_mission
from alight.control.braking.brake import Approach, find_brake, speed_to_stop_within
from alight.control.braking.ico import WeightCurve
from alight.messages import Capabilities


def brake(name, weight=None, **braking):
    if weight is not None:
        braking["weights"] = {way: [[1, weight]] for way in ("level", "up", "down")}
    return find_brake(name)(load_mission("still", {"braking": braking}), Capabilities(), "level")


@pytest.mark.parametrize(
    ("gap", "speed"), [(3.5, math.inf), (2.5, math.inf), (1.75, math.sqrt(0.5)), (0.7, 0.0), (0.55, -0.2)]
)
def test_ico_follows_the_papers_equations(gap, speed):
    """With a weight of 1, the output is the paper's 1.2 - 0.4·gap."""
    assert brake("ico", 1.0).limit(Approach(gap, 1.0, 1.0, 0.1)) == pytest.approx(speed)


def test_the_weight_grows_by_the_papers_rule():
    unit = brake("ico", 0.0)
    for gap in (1.0, 0.4, 0.25, 0.4):
        unit.limit(Approach(gap, 1.0, 1.0, 0.1))
    assert unit.weight(1.0) == pytest.approx(0.3 * (1.04 * 1.04 + 0.06 * 1.1))


def test_noise_at_the_reflex_range_teaches_only_once():
    unit, random = brake("ico", 0.0), Random(0)
    for _ in range(500):
        unit.limit(Approach(random.gauss(0.5, 0.025), 0.1, 1.0, 0.02))
    assert 0.3 < unit.weight(1.0) < 0.34


def test_weights_between_speeds_follow_a_polynomial_and_beyond_them_stay_level():
    curve = WeightCurve([(speed, 1 + speed**2 / 10) for speed in (0.5, 1.0, 1.5, 2.0)])
    assert [curve(0.75), curve(9.0), curve(0.1)] == pytest.approx([1.05625, 1.4, 1.025])


@pytest.mark.parametrize(("room", "speed"), [(1, 0.95), (5, 3.67), (10, 5.82)])
def test_px4s_limits_are_those_of_its_formula(room, speed):
    assert brake("px4").limit(Approach(room + 0.9, 0.0, 8.0, 0.02)) == pytest.approx(speed, abs=0.005)


def test_the_stopping_speed_uses_up_the_distance():
    speed = speed_to_stop_within(12.0, 3.0, 0.4)
    assert 0.4 * speed + speed**2 / 6 == pytest.approx(12.0)


@pytest.mark.parametrize("name", ["ico", "px4", "mpc"])
@pytest.mark.parametrize("wanted", [0.5, 3.0, 8.0])
def test_a_lagging_point_mass_comes_to_rest_near_the_wall_but_clear_of_it(name, wanted):
    unit, gap, speed, closest, dt = brake(name), 3 + 4 * wanted, wanted, math.inf, 0.05
    for _ in range(500):
        asked = min(wanted, unit.limit(Approach(gap, speed, wanted, dt)))
        speed += max(-4.0, (asked - speed) / 0.3) * dt
        gap -= speed * dt
        closest = min(closest, gap)
    assert 0.5 < closest <= gap < 1.2
    assert abs(speed) < 0.05
