import math
from itertools import groupby
from random import Random
from statistics import mean, stdev

import pytest

from alight.configs.braking import RangefinderSettings
from alight.configs.loading import load_mission
from alight.configs.obstacles import LidarSettings
from alight.sim.lidar import LidarLite
from alight.sim.world import World

SOUND = {"stray_zeros": 0, "false_echoes": 0, "dropout_every": None, "stuck_every": None}


def readings(distance, count=5000, **faults):
    lidar = LidarLite(RangefinderSettings(), LidarSettings(**{**SOUND, **faults}), Random(0))
    return [lidar.measure(distance, tick * 0.02) for tick in range(count)]


@pytest.mark.parametrize(("distance", "sigma"), [(3.0, 0.025), (20.0, 0.1)])
def test_noise_is_that_of_the_data_sheet(distance, sigma):
    assert mean(readings(distance)) == pytest.approx(distance, abs=0.01)
    assert stdev(readings(distance)) == pytest.approx(sigma, rel=0.05)


def test_no_echo_reads_one_centimetre():
    assert set(readings(math.inf, 10) + readings(41.0, 10)) == {0.01}


@pytest.mark.parametrize(("fault", "value", "ticks"), [("stuck_every", 0.0, 35), ("dropout_every", 0.01, 8)])
def test_faults_come_in_spells(fault, value, ticks):
    spells = [len(list(run)) for key, run in groupby(readings(3.0, 20_000, **{fault: 4})) if key == value]
    assert len(spells) == pytest.approx(400 / (4 + ticks * 0.02), rel=0.25)
    assert mean(spells) == pytest.approx(ticks, rel=0.2)


def test_the_world_delivers_each_sensors_readings_by_index():
    overrides = {
        "rangefinders": [{"direction": "down"}, {"direction": "up", "position": [0, 0, 0.1]}],
        "sim": {"lidar": SOUND, "obstacles": [{"kind": "ceiling", "position": [0, 0], "height": 3}]},
    }
    world = World(load_mission("still", overrides), 0)
    world.advance_to(1.0)
    ranges = world.read().ranges
    for sensor, distance in enumerate((0.15, 2.75)):
        assert mean(one.distance for one in ranges if one.sensor == sensor) == pytest.approx(
            distance, abs=0.02
        )
    assert len(ranges) == 100
