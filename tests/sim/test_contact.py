"""Contact and the referee, by setting a vehicle down in chosen ways."""

import math
from dataclasses import replace

import pytest

from alight.frames import GRAVITY, Pose, from_euler, horizontal
from alight.messages import Command, Request
from alight.sim.body import Hull, RigidBody
from alight.sim.contact import Gear
from alight.sim.platform import GROUND
from tests.sim.flying import HOVER, exact_world, hold, hovering, put_over_deck

HULL = Hull.on_square(0.3, 0.15, 0.33, 0.05)
DT = 0.0025


def released(surface, seconds, friction=0.9, mass=1.5, gap=0.0, velocity=(0.0, 0.0, 0.0), hull=HULL):
    """The states of a dead weight let go on `surface`, in that surface's frame."""
    start = surface.pose @ Pose((0.0, 0.0, hull.gear_height + gap))
    body = RigidBody(mass, (mass / 52, mass / 52, mass / 27), start.position, velocity, start.rotation)
    gear, track = Gear(body, hull, friction), []
    for _ in range(round(seconds / DT)):
        body.push((0.0, 0.0, 0.0), (0.0, 0.0, 0.0), DT)
        track.append(surface.pose.inverse() @ body.pose)
        gear.press(surface, gear.depths(surface, track[-1]), DT)
    return track


def slope(degrees):
    return replace(GROUND, pose=Pose(rotation=from_euler(0.0, math.radians(degrees), 0.0)))


@pytest.mark.parametrize("mass", [0.0125, 1.5, 25])
def test_it_slides_as_far_as_coulomb_friction_says(mass):
    stop = released(GROUND, 1.5, friction=0.3, mass=mass, gap=-0.0027, velocity=(2.0, 0.0, 0.0))[-1]
    assert stop.position[0] == pytest.approx(2.0**2 / (2 * 0.3 * GRAVITY), rel=0.03)


def test_it_holds_on_a_gentle_slope_and_accelerates_down_a_steep_one():
    assert abs(released(slope(20), 1, friction=0.5)[-1].position[0]) < 0.02
    angle = math.radians(35)
    expected = GRAVITY * (math.sin(angle) - 0.5 * math.cos(angle)) / 2
    assert released(slope(35), 1, friction=0.5)[-1].position[0] == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize(("degrees", "topples"), [(20, False), (30, True)])
def test_a_tall_vehicle_topples_once_its_weight_hangs_past_its_feet(degrees, topples):
    tall = Hull.on_square(0.3, 0.3, 0.33, 0.05)
    assert (abs(released(slope(degrees), 1, hull=tall)[-1].rotation[2]) > 0.2) is topples


def test_a_dropped_vehicle_bounces_lower_than_it_fell_and_comes_to_rest():
    heights = [pose.position[2] - 0.15 for pose in released(GROUND, 1.5, gap=0.1)]
    assert 0.003 < max(heights[heights.index(min(heights)) :]) < 0.03
    assert heights[-1] == pytest.approx(-GRAVITY / 60**2, abs=5e-4)


def land(mission="still", overrides=None, motors_for=0.1, gap=0.001, **how):
    world = hovering(mission, overrides)
    hold(world, Command(world.truth().pad_velocity[:2]), 3)
    put_over_deck(world, gap, **{"sink": 0.5, **how})
    ride = Command(world.truth().pad_velocity[:2], climb_rate=-0.5)
    hold(world, ride, motors_for)
    hold(world, replace(ride, request=Request.STOP_MOTORS), 0.05)
    return world, world.finish()


def test_a_gentle_landing_succeeds_with_the_figures_that_it_had():
    world, score = land(aside=0.1, slip=0.3)
    assert score.verdict == "success"
    assert (score.miss_m, score.slip_mps, score.sink_mps) == pytest.approx((0.1, 0.3, 0.5), abs=0.01)
    assert score.touchdown_m == pytest.approx((0.1, 0), abs=0.002)
    assert world.time == pytest.approx(world.referee.stopped_at + 3, abs=0.011)


@pytest.mark.parametrize("mission", ["highway", "roundabout", "ship"])
def test_it_rides_a_moving_deck_with_its_motors_off(mission):
    world, score = land(mission, gap=0.03, motors_for=0.1)
    truth = world.truth()
    assert score.verdict == "success"
    assert abs(horizontal(truth.velocity)) > 2
    assert math.dist(truth.world_from_body.position, truth.world_from_pad.position) < 0.2


@pytest.mark.parametrize(
    ("how", "verdict", "reason"),
    [
        ({"aside": 0.3}, "safe", "touched down 0.30 m"),
        ({"motors_for": 1.2}, "safe", "motors stopped 1.2 s after"),
        ({"aside": 0.42}, "crash", "touched the deck 0.42 m"),
        ({"slip": 0.55}, "crash", "hit the deck at 0.55 m/s sideways"),
        ({"sink": 1.05}, "crash", "and 1.05 m/s down"),
        ({"gap": 0.3, "motors_for": 0}, "crash", "motors stopped 0.2"),
        ({"gap": 0.08, "pitch": 1.0}, "crash", "struck the platform"),
        ({"gap": -0.3, "aside": 0.9, "sink": 0}, "crash", "struck the platform"),
        ({"gap": -0.1, "aside": 0.7, "sink": 0}, "crash", "collided with the platform"),
        (
            {"mission": "roundabout", "overrides": {"sim.platform.friction": 0.1}},
            "crash",
            "touched the deck 0.40",
        ),
        (
            {"overrides": {"sim.platform.size": 0.5}, "aside": 0.2, "motors_for": 0},
            "crash",
            "fell from the deck",
        ),
    ],
)
def test_each_rule_of_the_benchmark_has_its_verdict(how, verdict, reason):
    _, score = land(**how)
    assert score.verdict == verdict
    assert reason in score.reason


def test_contact_more_than_a_minute_after_first_sight_is_no_success():
    world = hovering()
    put_over_deck(world, gap=3)
    hold(world, HOVER, 61)
    put_over_deck(world, gap=0.001, sink=0.5)
    hold(world, Command((0.0, 0.0), request=Request.STOP_MOTORS), 0.1)
    score = world.finish()
    assert score.verdict == "safe"
    assert score.time_to_land_s == pytest.approx(61, abs=0.1)


def test_a_flight_that_ends_in_the_air_or_never_starts_is_safe():
    assert hovering().finish().reason == "still flying"
    assert exact_world().finish().reason == "never left the ground"


def test_a_vehicle_that_stays_on_the_ground_can_be_run_over():
    world = exact_world("crossing", {"sim.platform.off_path": 0})
    world.advance_to(10)
    assert world.cut_short == "collided with the platform"


@pytest.mark.parametrize("deck", [{"height": 0}, {"height": 0.002}, {"height": 0, "size": 0.25}])
def test_a_pad_that_lies_on_the_ground_is_scored_as_the_pad(deck):
    overrides = {f"sim.platform.{key}": value for key, value in deck.items()}
    _, on_it = land(overrides=overrides, aside=0.1)
    _, beside_it = land(overrides=overrides, aside=1)
    assert (on_it.verdict, on_it.miss_m) == ("success", pytest.approx(0.1, abs=0.002))
    assert (beside_it.verdict, beside_it.reason) == ("safe", "landed on the ground")
