import math
from functools import cache

import numpy as np
import pytest

from alight.configs.loading import load_mission
from alight.errors import InputError
from alight.frames import GRAVITY, to_euler
from alight.messages import Command, Request
from alight.mission.autopilot import Autopilot
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig
from alight.sim.flapper.vehicle import Flapper
from alight.sim.world import STEP, World

CLIMB = Command((0.0, 0.0), None, 0.6, request=Request.ENGAGE)
HOVER = Command((0.0, 0.0))
STILL_AIR = {
    "sim.wind.speed": 0,
    "sim.mass_spread": 0,
    "sim.drag_spread": 0,
    "sim.commands.latency": 0,
    "sim.telemetry.velocity_error": 0,
    "sim.telemetry.tilt_noise_deg": 0,
    "sim.telemetry.accelerometer_noise": 0,
}


def make_world(wings, seed=0, overrides=None):
    settings = {"sim.render": False, "vehicle.options.wings": wings, **(overrides or {})}
    return World(load_mission("flapper", settings), seed)


def hold(world, command, seconds):
    """The sensed body after each step."""
    bodies = []
    for _ in range(round(seconds / STEP)):
        world.send(command)
        world.advance_to(world.time + STEP)
        body = world.airframe.sensed()
        bodies.append((*body.position, *body.velocity, *to_euler(body.rotation)[:2]))
    return np.array(bodies)


def hovering(wings):
    world = make_world(wings, overrides=STILL_AIR)
    hold(world, CLIMB, 1.5)
    hold(world, HOVER, 2.5)
    return world


def lag_of(response):
    """The area between a step and its response, which is the time constant of a first-order lag."""
    return float(np.sum(1 - response) * STEP)


@cache
def manoeuvre(wings, seed):
    world = make_world(wings, seed)
    legs = [CLIMB, Command((0.7, 0.0)), Command((0.0, -0.7), yaw_rate=1.0), Command((0.0, 0.0), None, -0.3)]
    return np.vstack([hold(world, command, 2.0) for command in legs])


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_averaged_model_flies_as_the_beating_wings_do(seed):
    beating, averaged = manoeuvre("beating", seed), manoeuvre("averaged", seed)
    difference = np.abs(beating - averaged)
    assert np.ptp(beating[:, :3], axis=0).min() > 0.5
    assert difference[:, :3].max() < 0.08
    assert np.sqrt(np.mean(difference[:, 6:] ** 2)) < math.radians(0.6)


def test_it_tilts_and_climbs_as_fast_as_it_declares():
    declared, world = Flapper.capabilities, hovering("beating")
    tilts = np.hypot(*hold(world, Command(None, (2.0, 0.0)), 0.4)[:, 6:].T)
    assert lag_of(tilts / math.atan(2.0 / GRAVITY)) == pytest.approx(declared.tilt_lag, rel=0.3)
    sink = hold(hovering("beating"), Command((0.0, 0.0), None, -0.4), 0.6)[:, 5]
    assert lag_of(sink / -0.4) == pytest.approx(declared.climb_lag, rel=0.3)


def test_it_reaches_the_speeds_that_it_declares():
    declared = Flapper.capabilities
    flat_out = Command((declared.max_speed, 0.0), None, declared.max_climb)
    east, north, up = hold(hovering("beating"), flat_out, 5.0)[-1, 3:6]
    assert (math.hypot(east, north), up) == pytest.approx((declared.max_speed, declared.max_climb), rel=0.05)


def test_the_body_shakes_but_its_telemetry_does_not():
    world, forces, rates = hovering("beating"), [], []
    world.read()
    for _ in range(50):
        hold(world, HOVER, STEP)
        rates.append(world.airframe.body.rates[1])
        forces += [sample.specific_force for sample in world.read().telemetry]
    assert np.std(rates) > 1.0
    assert np.std(forces, axis=0).max() < 0.3


def test_take_off_in_wind_never_scuffs_the_feet_hard():
    for seed in range(25):
        world = make_world("beating", seed)
        hold(world, CLIMB, 0.6)
        assert world.cut_short is None
        assert world.airframe.body.position[2] > 0.1


def test_the_mission_states_the_true_geometry():
    vehicle = load_mission("flapper").vehicle
    assert (vehicle.gear_height, vehicle.radius) == pytest.approx(
        (Flapper.hull.gear_height, Flapper.hull.tip_radius)
    )


def test_an_unknown_wing_model_is_refused():
    with pytest.raises(InputError, match=r"vehicle\.options: wings"):
        make_world("avraged")


@pytest.mark.parametrize(
    "overrides",
    [
        {"sim.render": False},
        {"sim.render": False, "vehicle.options.wings": "averaged"},
        {"sim.render": False, "control.wing": "memory"},
        pytest.param({}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_the_autopilot_lands_it(overrides):
    mission = load_mission("flapper", overrides)
    rig = SimulatedRig(mission, seed=1)
    score = run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities)).score
    assert score.verdict == "success"
    assert score.miss_m < 0.08
