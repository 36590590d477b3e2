import math

import pytest

from alight.frames import GRAVITY, UP, rotate, yaw_of
from alight.messages import Command, Request
from alight.sim.quadrotor import WEIGHT, Rotors
from tests.sim.flying import HOVER, exact_world, hold, hovering, put_over_deck


def tilt(state):
    return math.acos(min(rotate(state.world_from_body.rotation, UP)[2], 1.0))


def drag(airspeed):
    return 0.15 * airspeed + 0.01 * airspeed**2


def test_rotors_reach_63_percent_of_a_step_in_40_ms_and_top_out_at_twice_the_weight():
    rotors = Rotors()
    rotors.drive(5 * WEIGHT, (0.0, 0.0, 0.0))
    for _ in range(4):
        rotors.spin(0.01)
    assert sum(rotors.thrusts) == pytest.approx(2 * WEIGHT * (1 - 1 / math.e))


def test_the_mixer_gives_the_thrust_and_torque_asked_for():
    rotors = Rotors()
    rotors.drive(WEIGHT, (0.2, -0.3, 0.05))
    rotors.spin(1.0)
    thrust, torque = rotors.spin(0.01)
    assert (thrust, *torque) == pytest.approx((WEIGHT, 0.2, -0.3, 0.05))


@pytest.mark.parametrize(("speed", "scale"), [(5, 1.0), (14, 1.0), (14, 1.2)])
def test_in_cruise_it_leans_against_the_benchmarks_drag(speed, scale):
    last = hold(hovering(overrides={"sim.drag_scale": scale}), Command((speed, 0.0)), 25)[-1]
    assert last.velocity == pytest.approx((speed, 0, 0), abs=0.03)
    assert GRAVITY * math.tan(tilt(last)) == pytest.approx(scale * drag(speed), rel=0.01)


def test_wind_drags_as_much_as_flying_through_still_air():
    world = hovering(overrides={"sim.wind": {"speed": 10, "gustiness": 0}})
    assert GRAVITY * math.tan(tilt(hold(world, HOVER, 20)[-1])) == pytest.approx(drag(10), rel=0.01)


def test_it_tops_out_where_drag_equals_45_degrees_of_tilt():
    last = hold(hovering(), Command(acceleration=(50.0, 0.0)), 15)[-1]
    assert drag(last.velocity[0]) == pytest.approx(GRAVITY, rel=0.01)


def test_a_tilt_command_is_followed_with_the_declared_delay_and_lag():
    world = hovering()
    final = math.atan(2 / GRAVITY)
    lag = sum(1 - tilt(state) / final for state in hold(world, Command(acceleration=(2.0, 0.0)), 2)) * 0.01
    assert lag == pytest.approx(world.capabilities.command_delay + world.capabilities.tilt_lag, abs=0.015)


def test_climb_and_descent_stop_at_px4s_limits():
    world = hovering()
    assert hold(world, Command((0.0, 0.0), climb_rate=9), 6)[-1].velocity[2] == pytest.approx(3, abs=0.05)
    assert hold(world, Command((0.0, 0.0), climb_rate=-9), 6)[-1].velocity[2] == pytest.approx(-1.5, abs=0.05)


def test_it_turns_at_the_yaw_rate_asked_for():
    states = hold(hovering(), Command((3.0, 0.0), yaw_rate=-1.0), 5)
    turned = yaw_of(states[-1].world_from_body.rotation) - yaw_of(states[-101].world_from_body.rotation)
    assert math.remainder(turned, math.tau) == pytest.approx(-1.0, abs=0.02)


def test_a_heavier_vehicle_needs_more_lift_and_more_battery():
    world = hovering(overrides={"sim.mass_scale": 1.21, "sim.battery.endurance": 1000})
    hold(world, HOVER, 5)
    charge = world.battery.charge
    hold(world, HOVER, 5)
    assert world.airframe.effort == pytest.approx(1.21, rel=0.003)
    assert charge - world.battery.charge == pytest.approx(1.1**3 * 5 / 1000, rel=0.01)


def test_the_deck_cushions_a_vehicle_just_above_it():
    world = hovering()
    body = put_over_deck(world, gap=0.02)
    hold(world, HOVER, 0.01)
    assert body.velocity[2] / 0.01 == pytest.approx(GRAVITY * (1 / (1 - (0.06 / 0.22) ** 2) - 1), rel=0.1)


def test_slower_attitude_gains_are_obeyed():
    slow = {"p": 20, "d": 10}
    world = hovering(overrides={"control.gains.attitude": {"roll": slow, "pitch": slow, "yaw": slow}})
    final = math.atan(2 / GRAVITY)
    lag = sum(1 - tilt(state) / final for state in hold(world, Command(acceleration=(2.0, 0.0)), 4)) * 0.01
    assert lag == pytest.approx(0.03 + 10 / 20, abs=0.02)


def test_disarm_waits_for_the_land_detector():
    world = exact_world()
    hold(world, Command((0.0, 0.0), climb_rate=1.0, request=Request.ENGAGE), 1)
    descend = Command((0.0, 0.0), climb_rate=-0.7, request=Request.DISARM)
    while world.truth().world_from_body.position[2] > 0.151:
        hold(world, descend, 0.01)
    hold(world, descend, 0.9)
    assert world.armed
    hold(world, descend, 1.5)
    assert not world.armed
    score = world.finish()
    assert (score.verdict, score.reason, score.miss_m) == ("safe", "landed on the ground", None)


@pytest.mark.parametrize(("speed", "noticed"), [(1.0, True), (2.0, False)])
def test_the_land_detector_misses_a_deck_faster_than_its_limit(speed, noticed):
    world = hovering("road", {"sim.platform.speed": speed})
    ride = world.truth().pad_velocity[:2]
    hold(world, Command(ride), 10)
    put_over_deck(world, gap=0.02, sink=0.4)
    hold(world, Command(ride, climb_rate=-0.7), 3)
    assert not world.cut_short
    assert world.airframe.landed is noticed
