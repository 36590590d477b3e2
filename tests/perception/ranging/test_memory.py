import math
from random import Random

import pytest

from alight.frames import direction, spatial
from alight.perception.ranging.beam import Ray
from alight.perception.ranging.memory import ObstacleMemory
from alight.perception.ranging.oncoming import OncomingSpeed

EYE = (0.0, 0.0, 5.0)


def room_after(*rays, time=3.0):
    memory = ObstacleMemory()
    for ray in rays:
        memory.add(ray)
    memory.advance(time)
    return memory.room(0j, 1, 1.0)[0]


def ray(time, length, blocked, pitch_deg=0.0, yaw=0.0):
    pitch = math.radians(pitch_deg)
    return Ray(time, EYE, spatial(math.cos(pitch) * direction(yaw), math.sin(pitch)), length, blocked)


def test_a_beam_that_tilts_over_an_obstacle_does_not_erase_it():
    assert room_after(ray(0, 6, True), ray(2, 25, False, pitch_deg=15)) == pytest.approx(5)


def test_an_obstacle_that_has_gone_is_erased_and_an_old_one_forgotten():
    assert room_after(ray(0, 6, True), ray(2, 25, False)) == math.inf
    assert room_after(ray(0, 6, True), time=30) == math.inf


def test_an_echo_from_far_below_is_erased_once_the_way_over_it_is_seen():
    assert room_after(ray(0, 6, True, pitch_deg=-25)) < 6
    assert room_after(ray(0, 6, True, pitch_deg=-25), ray(2, 25, False)) == math.inf


def test_a_disc_meets_a_mark_off_its_line_where_geometry_says():
    assert room_after(ray(0, math.hypot(6, 0.6), True, yaw=math.atan2(0.6, 6))) == pytest.approx(6 - 0.8)
    assert room_after(ray(0, math.hypot(6, 1.1), True, yaw=math.atan2(1.1, 6))) == math.inf


@pytest.mark.parametrize(("speed", "slant_deg"), [(0, 0), (0, 45), (0.25, 0), (0.5, 0), (1.5, 0)])
def test_a_sweeping_beam_in_flight_finds_a_walls_own_speed(speed, slant_deg):
    oncoming, random, normal, found = OncomingSpeed(), Random(1), direction(math.radians(slant_deg)), None
    for tick in range(150):
        time = tick * 0.02
        bearing = direction(0.25 * math.sin(math.pi * time))
        length = ((10 - speed * time - time) / normal).real / (bearing / normal).real + random.gauss(0, 0.025)
        measure = oncoming.add(Ray(time, (time, 0, 5), spatial(bearing), length, True))
        found = found if measure is None else measure
    assert found == pytest.approx(-speed, abs=0.06)
