"""Whole flights in more wind than the vehicle can land in."""

from dataclasses import replace

import pytest

from alight.frames import add, horizontal
from alight.sim.wind import Wind
from tests.mission.flights import Flight, abort

STORM = {"sim.wind.speed": 12, "sim.wind.gustiness": 0.7, "sim.wind.gust_time": 0.5}
STORM |= {"search.timeout": 20, "sim.platform.off_path": 0}


def after_holding(effect, seconds=30):
    began = []

    def meddle(flight, seen):
        if not began and flight.mode == "airborne.failsafe.hold":
            began.append(seen.time)
        return effect(flight, seen) if began and seen.time > began[0] + seconds else seen

    return meddle


def held_for(flight):
    return sum(decision.mode == "airborne.failsafe.hold" for decision, _ in flight.ticks) / 50


def test_it_declines_both_the_deck_and_the_ground_and_is_left_to_the_pilot():
    flight = Flight("gale", STORM)
    given_up = next(one for one in flight.ending.transitions if one.target == "airborne.failsafe.hold")
    assert "gusts" in given_up.reason and "holding" in given_up.reason
    assert not {"airborne.land.final", "airborne.failsafe.land_here"} & set(flight.states)
    assert (flight.ending.outcome, flight.score.reason) == ("handed_over", "still flying")


def test_it_lands_once_the_wind_has_dropped(monkeypatch):
    def calm(_flight, seen):
        monkeypatch.setattr(Wind, "step", lambda wind: setattr(wind, "velocity", (3.0, 0.0, 0.0)))
        return seen

    flight = Flight("gale", STORM, after_holding(calm))
    assert 45 < held_for(flight) < 120
    assert (flight.ending.outcome, flight.score.verdict) == ("landed_elsewhere", "safe")


def drain(_flight, seen):
    return replace(seen, telemetry=tuple(replace(sample, battery=0.15) for sample in seen.telemetry))


def lose_gauge(_flight, seen):
    return replace(seen, telemetry=tuple(replace(sample, battery=None) for sample in seen.telemetry))


@pytest.mark.parametrize("pressure", [abort, drain, lose_gauge])
def test_the_operator_or_the_battery_ends_the_wait(pressure):
    flight = Flight("gale", STORM, after_holding(pressure))
    assert held_for(flight) == pytest.approx(30, abs=0.5)
    assert "airborne.failsafe.land_here" in flight.states


def test_a_long_wait_rises_faster_than_the_altitude_drifts():
    def drifted(sample):
        return replace(sample, position=add(sample.position, (0, 0, 0.015 * sample.time)))

    def drift(flight, seen):
        body = flight.world.airframe.body
        if flight.mode == "airborne.failsafe.hold":
            body.position = add(body.position, (0, 0, -0.015 / 50))
        return replace(seen, telemetry=tuple(map(drifted, seen.telemetry)))

    over_water = {"safety.ground_landable": False, "search.timeout": 1, "sim.platform.lead": 500}
    flight = Flight("road", over_water | {"sim.telemetry.velocity_error": 0}, drift)
    assert (flight.ending.outcome, flight.score.reason) == ("handed_over", "still flying")


def test_its_own_drag_on_a_fast_leg_is_no_gale():
    tall = {"vehicle.gear_height": 0.3, "sim.wind.speed": 0, "landing.enabled": False, "landing.timeout": 15}
    assert held_for(Flight("highway", tall)) < 1


def test_blown_off_its_spot_it_does_not_hurry_back_with_its_feet_near_the_ground():
    shoved = []

    def shove(flight, seen):
        body = flight.world.airframe.body
        if not shoved and flight.mode.endswith("land_here") and body.position[2] < 0.3:
            shoved.append(seen.time)
            body.position = (body.position[0] + 0.45, *body.position[1:])
        return seen

    flight = Flight("road", {"search.timeout": 0.1, "sim.platform.lead": 500}, shove)
    descent = [truth for decision, truth in flight.ticks if decision.mode.endswith("land_here")]
    assert max(abs(horizontal(truth.velocity)) for truth in descent if truth.time > shoved[0]) < 0.3
    assert flight.score.verdict == "safe"
