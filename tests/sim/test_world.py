import numpy as np
import pytest

from alight.configs.loading import load_mission
from alight.errors import InputError
from alight.messages import Authority, Command, Request
from alight.sim.airframe import find_airframe, is_simulated
from alight.sim.world import World
from tests.sim.flying import HOVER, exact_world, hold, hovering

TAKE_OFF = Command((0.0, 0.0), climb_rate=1.0, request=Request.ENGAGE)


def test_a_seed_fixes_wind_and_platform_whatever_the_vehicle_does():
    mission = load_mission("erratic")
    flown, idle, other = World(mission, 7), World(mission, 7), World(mission, 8)
    hold(flown, TAKE_OFF, 12)
    flown.telemetry()
    idle.advance_to(12)
    other.advance_to(12)
    assert flown.wind.velocity == idle.wind.velocity != other.wind.velocity
    assert flown.truth().world_from_pad == idle.truth().world_from_pad != other.truth().world_from_pad


def test_each_flight_draws_its_mass_and_drag_without_declaring_them():
    mission = load_mission("still", {"sim.mass_scale": 1.2})
    worlds = [World(mission, seed) for seed in range(150)]
    masses = [world.airframe.body.mass / 1.8 for world in worlds]
    drags = [world.airframe.build.drag_scale for world in worlds]
    assert (min(masses), max(masses), min(drags), max(drags)) == pytest.approx((0.9, 1.1, 0.8, 1.2), abs=0.01)
    assert len({world.capabilities for world in worlds}) == 1


@pytest.mark.parametrize(("name", "delay", "rate"), [("still", 0.03, 50), ("laggy", 0.08, 15)])
def test_the_link_has_the_delays_and_the_rate_that_it_declares(name, delay, rate):
    world = exact_world(name)
    world.send(TAKE_OFF)
    world.advance_to(delay)
    assert (world.armed, world.authority) == (False, Authority.AVAILABLE)
    world.advance_to(delay + 0.01)
    assert (world.armed, world.authority) == (True, Authority.OURS)
    world.advance_to(2.02)
    times = [sample.time for sample in world.read().telemetry]
    assert (len(times), times[-1]) == pytest.approx((2 * rate + 1, 2))
    assert not world.read().telemetry
    assert (world.capabilities.command_delay, world.capabilities.telemetry_period) == (delay, 1 / rate)


@pytest.mark.parametrize(("takes", "east", "north"), [("both", 1, 1), ("tilt", 0, 1), ("velocity", 1, 0)])
def test_only_the_declared_parts_of_a_command_get_through(takes, east, north):
    world = hovering(overrides={"sim.commands.takes": takes})
    velocity = hold(world, Command((2.0, 0.0), (0.0, 2.0)), 1)[-1].velocity
    assert (velocity[0] > 0.3, velocity[1] > 0.3) == (east, north)


def test_it_stops_and_hovers_when_commands_stop():
    world = hovering()
    hold(world, Command((3.0, 0.0), climb_rate=-1.0), 2)
    world.advance_to(world.time + 5)
    assert world.armed
    assert np.linalg.norm(world.truth().velocity) < 0.15


def test_it_flies_on_its_estimate_and_so_drifts_in_truth():
    world = hovering(
        overrides={"sim.telemetry.velocity_error": 0.3, "sim.telemetry.velocity_error_time": 1000}
    )
    hold(world, HOVER, 10)
    assert np.linalg.norm(world.telemetry().velocity) < 0.05
    assert np.linalg.norm(world.truth().velocity) > 0.15


def test_an_estimator_reset_moves_the_estimate_and_is_counted():
    world = exact_world()
    world.sensors.jump((2.0, 0.0, 0.0))
    world.advance_to(0.02)
    assert (world.telemetry().position[0], world.telemetry().reset_count) == (pytest.approx(2), 1)


def test_an_empty_battery_drops_the_vehicle():
    world = hovering(overrides={"sim.battery.endurance": 10})
    hold(world, TAKE_OFF, 4)
    assert "motors stopped" in world.cut_short
    assert not world.armed


def test_the_platform_can_wait_for_the_vehicle_to_arm():
    mission = load_mission("road")
    prompt, late = World(mission, 1), World(mission, 1, waits_for_arming=True)
    late.advance_to(7)
    late.arm()
    late.advance_to(12)
    prompt.advance_to(5)
    assert late.truth().world_from_pad.position == pytest.approx(prompt.truth().world_from_pad.position)


def test_kinds_are_told_apart():
    assert is_simulated("quadrotor")
    assert is_simulated("alight.sim.quadrotor:Quadrotor")
    assert not is_simulated("px4")
    assert not is_simulated("alight.vehicles.vehicle:Vehicle")
    with pytest.raises(InputError, match="not a simulated vehicle"):
        find_airframe("bebop")
    with pytest.raises(InputError, match="Did you mean 'quadrotor'"):
        is_simulated("quadrator")
