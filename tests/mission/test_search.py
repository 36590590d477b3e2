import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.configs.settings import Settings
from alight.errors import InputError
from alight.mission.route import Route
from alight.mission.search import plan_search


def plan(**search):
    return plan_search(Settings(search=search))


def distances_to_line(samples, points):
    starts, legs = np.array(points[:-1]), np.diff(points)
    shares = np.clip(((samples[:, None] - starts) / legs).real, 0, 1)
    return np.abs(starts + shares * legs - samples[:, None]).min(axis=1)


@given(st.sampled_from(["spiral", "lawnmower"]), st.floats(3, 25), st.floats(1.5, 5))
def test_a_pattern_passes_within_about_half_a_lane_of_every_point(pattern, radius, lane_width):
    random = np.random.default_rng(0)
    samples = radius * np.sqrt(random.random(200)) * np.exp(1j * random.uniform(0, math.tau, 200))
    points = plan(pattern=pattern, radius=radius, lane_width=lane_width).points
    assert distances_to_line(samples, points).max() < 0.625 * lane_width


@pytest.mark.parametrize("pattern", ["spiral", "lawnmower"])
@pytest.mark.parametrize("speed", [1, 2, 3, 5])
def test_flying_a_pattern_covers_its_area(pattern, speed):
    planned = plan(pattern=pattern, radius=9)
    route, flown = Route(0j, planned.points, speed), [0j]
    while not route.finished:
        flown.append(flown[-1] + 0.05 * route.velocity(flown[-1]))
    random = np.random.default_rng(0)
    samples = 8 * np.sqrt(random.random(300)) * np.exp(1j * random.uniform(0, math.tau, 300))
    assert np.abs(samples[:, None] - np.array(flown)).min(axis=1).max() < 0.7 * planned.lane_width


def test_lanes_wider_than_the_cameras_strip_are_refused():
    with pytest.raises(InputError, match=r"search.lane_width: 7 m leaves gaps.*strip 5\.\d m"):
        plan(lane_width=7, altitude=4.5)


def test_a_search_that_would_skim_the_pad_is_refused():
    speck = {"size": [0.01, 0.01], "tags": [{"id": 0, "size": 0.001}]}
    with pytest.raises(InputError, match="larger tags"):
        plan_search(Settings(pad=speck))


def test_a_search_centred_beyond_the_fence_is_refused():
    with pytest.raises(InputError, match=r"search.centre.*50 m"):
        plan(centre=(500, 0))


def test_a_low_search_rises_with_time_but_not_past_the_ceiling():
    low = plan_search(Settings(search={"altitude": 1}, safety={"ceiling": 3}))
    assert [low.altitude_after(seconds) for seconds in (5, 36, 600)] == pytest.approx([1, 1.68, 2.5])


def test_a_height_from_which_the_pad_cannot_be_read_is_refused():
    with pytest.raises(InputError, match=r"search.altitude: 15.0 m"):
        plan(altitude=15)


def test_the_default_height_stays_under_the_vehicles_ceiling():
    assert plan_search(Settings(), vehicle_ceiling=3.0).altitude < 3.0


def test_a_path_is_flown_without_naming_the_pattern_and_stays_inside_the_fence():
    first, last = plan(path=[[3, 4], [0, 400]]).points
    assert first == 3 + 4j
    assert 45 < last.imag < 50


@given(st.lists(st.complex_numbers(max_magnitude=20), min_size=1, max_size=6), st.floats(1, 8))
def test_any_route_is_flown_to_its_end_within_the_speed(points, speed):
    route, position = Route(0j, points, speed), 0j
    for _ in range(6000):
        velocity = route.velocity(position)
        assert abs(velocity) <= speed + 1e-9
        position += velocity * 0.05
        if route.finished:
            break
    assert abs(position - points[-1]) < 0.6


def test_a_narrow_strip_along_a_path_is_watched_from_lower_down():
    def altitude(**search):
        return plan(pattern="path", path=[[10, 0]], **search).altitude

    # The picture is 480 px across at a focal length of 320, less barrel distortion, and a fifth is spare.
    assert altitude(lane_width=3.6) == pytest.approx(0.5 + 3.6 / 0.8 / 1.5, rel=0.08)
    assert altitude(lane_width=0.2) == pytest.approx(2.5)
    assert altitude(lane_width=50) == altitude()
