"""Whole flights in which the deck or the air turns hostile just before contact."""

import math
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


def test_a_deck_that_brakes_is_met_gently_or_left_at_all_but_one_tick():
    """Each centimetre of height is a tick. For less than one, it is too late to climb and too soon to land."""
    flights = [Flight("road", ROLLING, when_low(brake, below=cm / 100, lasting=0)) for cm in range(10, 25)]
    survived = [flight for flight in flights if flight.score.verdict != "crash"]
    assert len(flights) - len(survived) <= 1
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
