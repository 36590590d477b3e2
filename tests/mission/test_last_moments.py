"""Whole flights in which the deck or the air turns hostile just before contact."""

import math
from collections import deque
from dataclasses import replace
from random import Random
from statistics import median

import pytest

from alight.frames import UP, rotate
from alight.sim.route import Leg, Route
from tests.mission.flights import Flight, blind, when_low

ROLLING = {"sim.platform.speed": 3, "search.speed": 5, "sim.platform.lead": 5}


class BrakingFrom:
    def __init__(self, route: Route, since: float) -> None:
        self.route, self.since, self.start = route, since, route.at(since)

    def at(self, time):
        if time <= self.since:
            return self.route.at(time)
        stopping = Leg(self.start.speed / 1.5, -1.5)
        return self.start.after(stopping, min(time - self.since, stopping.duration))


def brake(flight, seen):
    platform = flight.world.platform
    platform.route = BrakingFrom(platform.route, flight.world.time - platform.start_time)
    return seen


def test_a_deck_that_brakes_is_met_gently_or_left_but_for_a_tick_in_between():
    """Each centimetre of height is a tick. Now and then it is both too late to climb and too soon to land."""
    seeds = range(3)
    flights = [
        Flight("road", ROLLING, when_low(brake, below=centimetres / 100, lasting=0), seed)
        for centimetres in range(13, 22)
        for seed in seeds
    ]
    survived = [flight for flight in flights if flight.score.verdict != "crash"]
    assert len(flights) - len(survived) < len(seeds)
    assert all(flight.ending.outcome == "landed_on_pad" for flight in survived)


@pytest.mark.parametrize("seed", range(3))
def test_false_alarms_on_a_noisy_vehicle_die_down(seed):
    assert Flight("road", {"sim.telemetry.velocity_error": 0.15}, seed=seed).score.verdict == "success"


@pytest.mark.parametrize("seed", range(4))
def test_a_heaving_deck_is_met_at_about_the_touchdown_speed(seed):
    assert Flight("ship", seed=seed).score.sink_mps == pytest.approx(0.42, abs=0.17)


@pytest.mark.parametrize("attitude", [{"p": 130, "d": 20}, {"p": 80, "d": 20}], ids=["as declared", "slower"])
def test_a_turning_deck_is_met_within_three_centimetres_and_almost_at_rest(attitude):
    loops = {"roll": attitude | {"i": 0}, "pitch": attitude | {"i": 0}, "yaw": {"p": 17, "i": 0, "d": 6}}
    scores = [Flight("roundabout", {"control.gains": {"attitude": loops}}, seed=s).score for s in range(7)]
    assert median(score.miss_m for score in scores) < 0.03
    assert median(score.slip_mps for score in scores) < 0.1


def test_a_turning_deck_is_watched_until_it_proves_steady_and_a_cruising_one_is_not():
    assert Flight("road").score.time_to_land_s < 4 < 6 < Flight("roundabout").score.time_to_land_s


@pytest.mark.parametrize("seed", [1, 2])
def test_it_lands_in_a_gale_without_an_observer(seed):
    assert Flight("gale", {"control.observer": "none"}, seed=seed).score.verdict == "success"


def test_a_steep_lean_in_steady_air_is_no_reason_to_wait():
    flight = Flight("gale", {"sim.wind.speed": 17, "sim.wind.gustiness": 0, "sim.platform.off_path": 0})
    committed = next(truth for decision, truth in flight.ticks if decision.mode == "airborne.land.final")
    assert math.degrees(math.acos(rotate(committed.world_from_body.rotation, UP)[2])) > 20
    assert flight.score.verdict == "success"


def test_it_does_not_land_blind_on_a_deck_that_may_be_braking():
    braking, blinded = when_low(brake, below=1.2, lasting=0), when_low(blind, below=0.22, lasting=1.0)
    flight = Flight("road", ROLLING, lambda flight, seen: blinded(flight, braking(flight, seen)))
    assert "the pad went out of sight" in [one.reason for one in flight.ending.transitions]
    assert flight.score.verdict == "success"


def test_it_does_not_sink_by_a_height_from_frames_that_come_out_of_order():
    random, earlier = Random(0), deque(maxlen=6)

    def shuffle(_flight, seen):
        if not seen.sighting:
            return seen
        earlier.append(seen.sighting.pad)
        return replace(seen, sighting=replace(seen.sighting, pad=random.choice(earlier)))

    flight = Flight("roundabout", meddle=when_low(shuffle, below=1.8, lasting=4))
    following = [decision for decision, _ in flight.ticks if ".track." in decision.mode and decision.pad]
    assert min(decision.setpoint.climb_rate for decision in following if decision.pad.discord > 0.1) >= 0
    assert flight.score.verdict != "crash"
