import math
from random import Random

import pytest

from alight.configs.loading import load_mission
from alight.configs.obstacles import ObstacleSettings
from alight.frames import add, norm, scale
from alight.sim.obstacles import Obstacle
from alight.sim.world import World

EYE, EAST, UP = (0.0, 0.0, 2.0), (1.0, 0.0, 0.0), (0.0, 0.0, 1.0)


def obstacle(**stated):
    return Obstacle(ObstacleSettings(**stated))


@pytest.mark.parametrize(
    ("stated", "axis", "distance"),
    [
        ({"position": (10, 0), "depth": 2}, EAST, 9),
        ({"position": (10, 0), "depth": 2, "turn_deg": 45}, EAST, 10 - math.sqrt(2)),
        ({"position": (10, 0), "depth": 2, "velocity": (-0.5, 0)}, EAST, 7),
        ({"position": (10, 0), "height": 1.9}, EAST, math.inf),
        ({"position": (-10, 0)}, EAST, math.inf),
        ({"position": (10, 0.3), "kind": "pole", "width": 1}, EAST, 9.6),
        ({"position": (0, 0), "kind": "ceiling", "height": 6}, UP, 4),
    ],
)
def test_a_ray_meets_it_where_geometry_says(stated, axis, distance):
    assert obstacle(**stated).distance_along(EYE, axis, time=4) == pytest.approx(distance)


@pytest.mark.parametrize("kind", ["wall", "pole", "ceiling"])
def test_rays_end_on_the_surface_that_collisions_use(kind):
    random, met = Random(0), 0
    solid = obstacle(kind=kind, position=(3, 1), width=3, height=4, turn_deg=30)
    for _ in range(300):
        axis = [random.gauss(0, 1) for _ in range(3)]
        axis = scale(axis, 1 / norm(axis))
        if math.isfinite(distance := solid.distance_along(EYE, axis, 0)):
            met += 1
            for short in (0.0, 0.05):
                point = add(EYE, scale(axis, distance - short))
                assert (solid.gap_to(point, 0, point[2], point[2], 0) < 1e-9) == (not short)
    assert met > 5


def test_clearance_is_from_the_rotor_tips_and_a_touch_is_a_crash():
    wall = {"position": [3, 0], "depth": 2, "velocity": [-1, 0]}
    world = World(load_mission("still", {"sim.obstacles": [wall], "sim.render": False}), 0)
    world.advance_to(1.0)
    assert world.obstacles.clearance == pytest.approx(1 - 0.33, abs=0.01)
    world.advance_to(2.0)
    score = world.finish()
    assert (score.verdict, score.reason, score.clearance_m) == ("crash", "collided with a wall", 0.0)
