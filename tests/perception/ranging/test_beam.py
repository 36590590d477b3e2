import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alight.configs.braking import RangefinderSettings
from alight.frames import Pose, from_euler
from alight.messages import RangeReading
from alight.perception.ranging.beam import Beam


def rays_of(distances, pitch_deg=0.0, floor=0.0):
    beam, pose = Beam(RangefinderSettings()), Pose((0, 0, 5), from_euler(0, math.radians(pitch_deg), 0))
    readings = (RangeReading(tick * 0.02, 0, distance) for tick, distance in enumerate(distances))
    return [ray for reading in readings for ray in beam.add(reading, pose, floor)]


def test_zeros_false_echoes_and_dropouts_leave_only_the_wall():
    rays = rays_of([8, 8, 0, 8, 2.5, 8, 8, *[0.01] * 15, 8, 31, 8, math.nan, 8])
    assert {(ray.length, ray.blocked) for ray in rays} == {(8, True)}
    assert len(rays) == 8


@pytest.mark.parametrize("nothing", [0.01, 30.0, math.inf])
def test_a_lasting_silence_is_open_space(nothing):
    rays = rays_of([nothing] * 30)
    assert [(ray.length, ray.blocked) for ray in rays] == [(25, False)] * 30


def test_a_sensor_stuck_at_zero_shows_nothing():
    assert not rays_of([0.0] * 100)


def test_the_ground_ends_the_view_but_is_no_obstacle():
    to_ground = 5 / math.sin(math.radians(20))
    [ground, _] = rays_of([to_ground] * 2, pitch_deg=20)
    assert not ground.blocked
    assert ground.sight == pytest.approx(5 / math.tan(math.radians(20)))
    assert rays_of([0.01] * 30, pitch_deg=20)[0].length == pytest.approx(to_ground)
    assert rays_of([to_ground / 2] * 2, pitch_deg=20)[0].blocked


def test_a_raised_pad_is_no_obstacle():
    assert rays_of([2.0] * 2, pitch_deg=90)[0].blocked
    assert not rays_of([2.0] * 2, pitch_deg=90, floor=3.0)[0].blocked


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.floats(), max_size=40))
def test_any_readings_give_rays_within_the_sensors_reach(distances):
    assert all(0 < ray.length <= 25 for ray in rays_of(distances))
