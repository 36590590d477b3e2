"""Whole flights in which the pad, the link or a range finder is lost, or the landing is on the ground."""

import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from alight.configs.loading import load_mission
from alight.frames import ZERO, horizontal
from alight.messages import Capabilities, Command, Order, Outcome, PadEstimate, Request
from alight.mission.situation import Situation
from alight.mission.states import APPROACH, HOLD, LAND_HERE, LINK_LOST, REACQUIRE, RETURN, TAKEOFF, TOUCHDOWN
from alight.sim.quadrotor import Quadrotor
from alight.sim.route import Leg, Route
from tests.mission.flights import Flight, abort, assert_landed_elsewhere, blind, when_low

GIVES_UP_AT_ONCE = {"search.timeout": 0.1, "search.altitude": 2, "sim.platform.lead": 500}


def deaf(_flight, seen):
    return replace(seen, telemetry=())


def no_pad(_flight, seen):
    return replace(seen, sighting=seen.sighting and replace(seen.sighting, pad=None))


def resting_place(flight):
    return horizontal(flight.ticks[-1][1].world_from_body.position)


def requests(flight):
    return {decision.command.request for decision, _ in flight.ticks if decision.command}


@pytest.mark.parametrize("mission", ["road", "rover", "roundabout"])
@pytest.mark.parametrize("seconds", [6, 12])
def test_a_pad_lost_for_a_while_is_found_again(mission, seconds):
    flight = Flight(mission, meddle=when_low(no_pad, below=2, lasting=seconds))
    assert REACQUIRE in flight.states
    assert flight.ending.outcome == Outcome.LANDED_ON_PAD


def test_a_pad_that_stopped_while_out_of_sight_is_gone_back_for():
    def stop_unseen(flight, seen):
        platform = flight.world.platform
        here = platform.route.at(seen.time)
        platform.route = Route(here.position, here.heading, [Leg(math.inf)])
        return no_pad(flight, seen)

    flight = Flight("road", meddle=when_low(stop_unseen, below=2, lasting=5))
    assert (REACQUIRE, APPROACH) in pairwise(flight.states)
    assert flight.ending.outcome == Outcome.LANDED_ON_PAD


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("meddle", [lambda: no_pad, lambda: when_low(blind)], ids=["never seen", "lost"])
def test_it_does_not_land_on_the_road(meddle, seed):
    flight = Flight("road", {"search.timeout": 25, "safety.rally_reach": 0}, meddle(), seed)
    assert_landed_elsewhere(flight, "search ended")
    road = flight.ticks[-1][1].world_from_pad.position[1]
    assert abs(resting_place(flight).imag - road) > 2


@pytest.mark.parametrize("seed", range(3))
def test_with_a_dead_range_finder_it_backs_off_the_platform_before_landing(seed):
    def dead_and_aborted(flight, seen):
        return abort(flight, replace(seen, ranges=()))

    overrides = {"rangefinders": [{"direction": "forward"}]}
    flight = Flight("still", overrides, when_low(dead_and_aborted), seed)
    assert_landed_elsewhere(flight, "aborted")
    assert 1.2 < abs(resting_place(flight) - horizontal(flight.ticks[-1][1].world_from_pad.position)) < 4


def test_a_spot_moved_off_the_rally_point_is_not_moved_onto_the_path():
    now = Situation(load_mission("roundabout").for_autopilot(), Capabilities())
    now.time = now.pad_seen_at = 0.0
    now.last_known_pad = PadEstimate((8, -8.5, 0.5), (-3, 3, 0), ZERO, 0.0, 0.0, 0.1, 0.1, 0.0)
    now.site.aim_for(now.site.rally_point)
    now.site.review()
    assert abs(now.site.spot) > 2
    assert abs(abs(now.site.spot - (-10 + 9j)) - 10) > 4


def test_with_a_dead_range_finder_it_leaves_a_circling_platforms_circuit():
    dead = when_low(lambda _, seen: replace(seen, ranges=()), below=2.5)
    flight = Flight("rover", {"rangefinders": [{"direction": "forward"}]}, dead)
    assert_landed_elsewhere(flight, "no readings")
    a_lap = (flight.world.platform.at(flight.world.time + step / 5).pose.position for step in range(150))
    assert min(abs(horizontal(place) - resting_place(flight)) for place in a_lap) > 1.5


def test_a_range_finder_stuck_close_up_does_not_make_it_land_on_the_move():
    def stuck_and_flat(flight, seen):
        if seen.time > 6:
            flight.world.battery.charge = 0.07
        return replace(seen, ranges=tuple(replace(one, distance=0.55) for one in seen.ranges))

    flight = Flight(
        "road", {"rangefinders": [{"direction": "forward"}], "sim.platform.lead": 500}, stuck_and_flat
    )
    assert_landed_elsewhere(flight, "")
    low = [truth for _, truth in flight.ticks if truth.time > 6 and truth.world_from_body.position[2] < 0.3]
    assert max(abs(horizontal(truth.velocity)) for truth in low) < 0.2


def test_without_telemetry_the_last_command_is_a_stop_and_the_flight_is_reported_lost():
    flight = Flight("road", meddle=when_low(deaf, below=0.6))
    assert (flight.ending.outcome, flight.score.verdict) == (Outcome.FAILED, "safe")
    sent = [(truth.time, now.command) for now, truth in flight.ticks if now.mode == LINK_LOST and now.command]
    assert {command for _, command in sent} == {Command(velocity=(0.0, 0.0))}
    assert flight.ticks[-1][1].time - sent[-1][0] > 4


@pytest.mark.parametrize(
    ("lost_in", "resumed_in"), [(TAKEOFF, TAKEOFF), (RETURN, HOLD), (LAND_HERE, LAND_HERE)]
)
def test_after_a_gap_in_telemetry_it_carries_on_with_what_it_was_doing(lost_in, resumed_in):
    def gap(flight, seen):
        ticks.extend([seen] if ticks or flight.mode == lost_in else [])
        seen = replace(seen, order=Order.ABORT) if math.isclose(seen.time, 6) else seen
        return deaf(flight, seen) if 20 < len(ticks) < 80 else seen

    ticks = []
    flight = Flight("road", meddle=gap)
    assert (LINK_LOST, resumed_in) in pairwise(flight.states)
    assert_landed_elsewhere(flight, "aborted")


def test_in_a_gale_the_motors_are_mostly_stopped_on_the_ground_before_it_can_skid():
    """An impact too soft to be sure of is left to the land detector."""
    flights = [Flight("gale", GIVES_UP_AT_ONCE, seed=seed) for seed in range(8)]
    assert {flight.score.verdict for flight in flights} == {"safe"}
    assert sum(Request.STOP_MOTORS in requests(flight) for flight in flights) >= 6


@pytest.mark.parametrize("change", [{"sim.wind.speed": 2}, {"touchdown.motor_stop": "autopilot"}])
def test_otherwise_they_are_left_to_the_land_detector(change):
    assert Request.STOP_MOTORS not in requests(Flight("gale", GIVES_UP_AT_ONCE | change))


def shaken(random, sample):
    return replace(sample, specific_force=(0, 0, sample.specific_force[2] + random.gauss(0, 3)))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("failure", ["commands do not arrive", "the velocity freezes"])
def test_a_descent_that_seems_to_stall_in_a_shaking_vehicle_never_stops_the_motors(failure, seed):
    random, began = Random(seed), []

    def meddle(flight, seen):
        if not began and flight.mode == LAND_HERE and flight.truth().world_from_body.position[2] < 1.5:
            began.append(seen.time)
        samples = [shaken(random, sample) for sample in seen.telemetry]
        failing = bool(began) and seen.time < began[0] + 1
        if failure == "commands do not arrive":
            flight.uplink = not failing
        elif failing:
            samples = [replace(sample, velocity=(*sample.velocity[:2], 0.0)) for sample in samples]
        return replace(seen, telemetry=tuple(samples))

    flight = Flight("gale", GIVES_UP_AT_ONCE, meddle, seed)
    assert any(
        now.mode == TOUCHDOWN and truth.world_from_body.position[2] > 0.5 for now, truth in flight.ticks
    )
    assert Request.STOP_MOTORS not in requests(flight)


@pytest.mark.parametrize("max_descent", [1.5, 0.5])
def test_a_descent_that_seems_to_stall_in_the_air_asks_for_no_disarming(max_descent, monkeypatch):
    monkeypatch.setattr(Quadrotor, "capabilities", replace(Quadrotor.capabilities, max_descent=max_descent))
    began = []

    def stall(flight, seen):
        if (
            not began
            and flight.mode.endswith("land_here")
            and flight.truth().world_from_body.position[2] < 1.5
        ):
            began.append(seen.time)
        if not began or seen.time > began[0] + 0.4:
            return seen
        return replace(
            seen, telemetry=tuple(replace(one, velocity=(*one.velocity[:2], 0)) for one in seen.telemetry)
        )

    flight = Flight("road", GIVES_UP_AT_ONCE, stall)
    aloft = [decision for decision, truth in flight.ticks if truth.world_from_body.position[2] > 0.3]
    modes = [decision.mode for decision in aloft]
    assert modes[-1] == "airborne.failsafe.land_here" and "touchdown" in modes
    assert {decision.command.request for decision in aloft} == {None}


def test_after_a_long_flight_it_comes_down_slowly_from_higher_up():
    def altitude_drifts(_flight, seen):
        def drifted(one):
            return replace(one, position=(*one.position[:2], one.position[2] + 0.05 * min(one.time, 60)))

        return replace(seen, telemetry=tuple(map(drifted, seen.telemetry)))

    lost = {"search.timeout": 60, "sim.platform.lead": 900, "sim.telemetry.velocity_error": 0}
    assert_landed_elsewhere(Flight("gale", lost | {"sim.wind.speed": 2}, altitude_drifts), "search ended")
