import math
from random import Random

import pytest

from alight.control.felt_wind import GUST_FACTOR, PRESENT_TIME, STEADY_TIME, FeltWind


def felt(push, seconds=40):
    wind = FeltWind()
    for tick in range(seconds * 200):
        wind.feel(push(tick / 200), 1 / 200)
    return wind


def test_a_steady_push_will_not_grow():
    wind = felt(lambda _: 6j, seconds=60)
    assert wind.steady == pytest.approx(6j)
    assert wind.likely_peak == pytest.approx(6, abs=0.02)


def test_a_push_that_swings_round_is_allowed_the_margin_that_its_two_filters_give():
    rate = 2.0
    present, steady = (1 / (1 + 1j * rate * time) for time in (PRESENT_TIME, STEADY_TIME))
    wind = felt(lambda time: complex(math.cos(rate * time), math.sin(rate * time)))
    assert wind.likely_peak == pytest.approx(abs(present) + GUST_FACTOR * abs(present - steady), rel=0.01)


@pytest.mark.parametrize("gustiness", [0.05, 0.5])
def test_it_tells_a_random_walk_from_the_noise_on_it(gustiness):
    random, wind, push, found, dt, noise = Random(0), FeltWind(), 0j, [], 0.01, 0.002

    def draw(variance):
        return complex(random.gauss(0, variance**0.5), random.gauss(0, variance**0.5))

    for _ in range(30_000):
        push += draw(gustiness * dt)
        wind.feel(push + draw(noise / dt), dt)
        found.append(wind.gustiness(noise))
    assert sum(found) / len(found) == pytest.approx(gustiness, rel=0.15)
