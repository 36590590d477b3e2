import math
from random import Random

import numpy as np
import pytest

from alight.configs.loading import load_mission
from alight.frames import conjugate, horizontal, multiply, to_rotation_vector, wrap_angle, yaw_of
from alight.sim.platform import Platform

DT = 0.05


def track(name, seed=0, overrides=None, start=8.0, end=60.0):
    platform = Platform(load_mission(name, overrides), Random(seed))
    return [platform.at(time) for time in np.arange(start, end, DT)]


def positions(decks):
    return np.array([horizontal(deck.pose.position) for deck in decks])


def velocities(decks):
    return np.array([horizontal(deck.velocity) for deck in decks])


@pytest.mark.parametrize("motion", ["straight", "weave", "circle", "eight", "erratic", "crossing"])
def test_velocities_are_the_rates_of_change_of_the_pose(motion):
    platform = Platform(load_mission("ship", {"sim.platform.motion": motion}), Random(1))
    for time in np.arange(0.013, 40, 0.37):
        before, now, after = (platform.at(time + step) for step in (-1e-4, 0, 1e-4))
        turn = to_rotation_vector(multiply(after.pose.rotation, conjugate(before.pose.rotation)))
        moved = np.subtract(after.pose.position, before.pose.position)
        assert moved / 2e-4 == pytest.approx(now.velocity, abs=1e-3)
        assert np.divide(turn, 2e-4) == pytest.approx(now.angular_velocity, abs=1e-3)


def test_the_route_is_the_same_in_whatever_order_it_is_asked_for():
    mission = load_mission("erratic")
    late_first, in_order = Platform(mission, Random(1)), Platform(mission, Random(1))
    late_first.at(50)
    assert [late_first.at(time) for time in range(40)] == [in_order.at(time) for time in range(40)]


@pytest.mark.parametrize(("name", "speed", "spread"), [("gale", 2, 0.2), ("highway", 14, 0.5)])
def test_speed_and_offset_fill_the_benchmarks_ranges(name, speed, spread):
    mission = load_mission(name)
    decks = [Platform(mission, Random(seed)).at(10) for seed in range(300)]
    speeds, asides = abs(velocities(decks)), positions(decks).imag
    assert (speeds.min(), speeds.max()) == pytest.approx((speed - spread, speed + spread), abs=0.05 * spread)
    assert (asides.min(), asides.max()) == pytest.approx((-1.5, 1.5), abs=0.05)
    assert abs(np.mean([np.exp(1j * yaw_of(deck.pose.rotation)) for deck in decks])) < 0.15


def test_a_still_pad_lies_anywhere_within_8_m_but_never_under_the_vehicle():
    mission = load_mission("still")
    distances = abs(positions([Platform(mission, Random(seed)).at(30) for seed in range(500)]))
    assert 0.6 * math.sqrt(2) + 0.33 < distances.min() < 2
    assert 7.9 < distances.max() <= 8
    assert np.median(distances) == pytest.approx(8 / math.sqrt(2), rel=0.06)


@pytest.mark.parametrize(("name", "length", "width"), [("rover", 12, 6), ("roundabout", 20, 20)])
def test_loops_have_their_size_follow_the_search_path_and_avoid_the_take_off_point(name, length, width):
    path = np.array([complex(*point) for point in load_mission(name).search.path[1:]])
    for seed in range(10):
        places = positions(track(name, seed))
        assert (np.ptp(places.real), np.ptp(places.imag)) == pytest.approx((length, width), abs=0.02)
        assert abs(path[:, None] - places).min(axis=1).max() < 1.6
        assert abs(places).min() > 1.5


def test_the_deck_turns_with_its_heading():
    offsets = [yaw_of(deck.pose.rotation) - np.angle(horizontal(deck.velocity)) for deck in track("rover")]
    assert max(abs(wrap_angle(offset - offsets[0])) for offset in offsets) < 1e-9


def test_an_erratic_driver_uses_the_whole_of_its_limits():
    velocity = velocities(track("erratic", end=400))
    acceleration = np.diff(velocity) / DT / (velocity[1:] / abs(velocity[1:]))
    assert (abs(velocity).min(), abs(velocity).max()) == pytest.approx((1.5, 4.5))
    assert abs(acceleration.real).max() == pytest.approx(1, abs=0.08)
    assert abs(acceleration.imag).max() == pytest.approx(1.5, abs=0.2)


@pytest.mark.parametrize("seed", range(5))
def test_a_crossing_passes_under_the_hover_then_brakes_and_reverses(seed):
    decks = track("crossing", seed, start=1, end=25)
    velocity = velocities(decks)
    speed = (velocity / velocity[0]).real * abs(velocity[0])
    passing = abs(positions(decks))[speed > 0].argmin()
    assert abs(positions(decks)[passing]) <= 1.51
    assert speed[passing] == pytest.approx(3, abs=0.3)
    assert 0 <= (np.argmax(speed < speed[0] - 1e-6) - passing) * DT <= 8.1
    assert np.diff(speed).min() / DT == pytest.approx(-1.5)
    assert speed[-1] == pytest.approx(-speed[0])


def test_a_ship_heaves_and_rocks_up_to_its_limits():
    decks = track("ship", overrides={"sim.platform.pitch_deg": 0}, end=300)
    heave = np.array([deck.pose.position[2] - 1 for deck in decks])
    rolls = np.degrees([math.asin(deck.pose.apply((0, 0, 1))[1] - deck.pose.position[1]) for deck in decks])
    assert 0.43 < abs(heave).max() <= 0.5
    assert 8.5 < abs(rolls).max() <= 10
    strongest = np.fft.rfftfreq(len(heave), DT)[abs(np.fft.rfft(heave)).argmax()]
    assert 3 <= 1 / strongest <= 8
