"""Whole flights without images, judged from the simulator's true state."""

import math
from dataclasses import replace

import pytest

from alight.control.guidance.predictive import PredictiveGuidance
from alight.control.slots import Observer
from alight.frames import horizontal
from alight.messages import Authority, Order, Outcome, Request
from tests.mission.flights import Flight, abort, assert_landed_elsewhere, blind, when_low

SCENARIOS = "still rover road highway roundabout erratic crossing gale ship laggy murky shaky"


@pytest.mark.parametrize("mission", SCENARIOS.split())
@pytest.mark.parametrize("controller", ["neural", "predictive"])
def test_it_lands(mission, controller):
    flight = Flight(mission, {"landing.controller": controller})
    assert (flight.ending.outcome, flight.score.verdict) == (Outcome.LANDED_ON_PAD, "success")


def test_half_a_second_of_video_delay_is_found_in_flight():
    flight = Flight("laggy", {"sim.camera.latency": 0.5})
    assert flight.score.verdict == "success"
    assert flight.ticks[-1][0].video_delay == pytest.approx(0.5, abs=0.03)


def test_video_too_late_to_land_by_is_declined():
    assert_landed_elsewhere(Flight("laggy", {"sim.camera.latency": 0.8}), "late")


def test_a_deck_past_the_envelope_is_declined():
    flight = Flight("highway", {"sim.platform.speed": 21, "search.speed": 23, "sim.drag_scale": 0.7})
    assert_landed_elsewhere(flight, "safe only up to")


def test_it_can_land_with_the_nose_to_the_top_of_the_pad():
    _, truth = Flight("road", {"landing.align_heading": True}).ticks[-1]
    nose = (truth.world_from_pad.inverse() @ truth.world_from_body).apply((1, 0, 0))
    assert math.degrees(math.atan2(nose[1], nose[0])) == pytest.approx(90, abs=12)


def test_following_only_keeps_its_height_until_told_to_land():
    heights = []

    def order_late(flight, seen):
        heights.extend([flight.height] if 14 < seen.time < 18 else [])
        return replace(seen, order=Order.LAND) if seen.time > 18 else seen

    assert Flight("road", {"landing.enabled": False}, order_late).score.verdict == "success"
    assert heights == pytest.approx([2.0] * len(heights), abs=0.3)


def test_a_lost_pad_means_climbing_and_trying_again():
    flight = Flight("road", meddle=when_low(blind, lasting=2.0))
    assert "airborne.land.go_around" in flight.states
    assert flight.score.verdict == "success"


@pytest.mark.parametrize("seed", range(4))
def test_stale_pictures_among_fresh_ones_never_bring_it_down_hard(seed):
    earlier = []

    def shuffle(flight, seen):
        if not seen.sighting:
            return seen
        earlier.append(seen.sighting.pad)
        stale = flight.height < 1 and ".land." in flight.mode and seen.time < 14 and len(earlier) % 2
        return replace(seen, sighting=replace(seen.sighting, pad=earlier[-5])) if stale else seen

    assert Flight("ship", meddle=shuffle, seed=seed).score.verdict == "success"


@pytest.mark.parametrize("below", [0.35, 0.25, 0.15])
def test_going_blind_over_a_heaving_deck_is_not_taken_for_contact(below):
    assert Flight("ship", meddle=when_low(blind, below, lasting=1.5)).score.verdict != "crash"


def test_a_sample_from_the_future_does_not_freeze_the_state():
    def misdate(_flight, seen):
        return replace(seen, telemetry=tuple(replace(sample, time=99.0) for sample in seen.telemetry))

    assert Flight("road", meddle=when_low(misdate, below=3.0, lasting=0)).score.verdict == "success"


def test_a_gap_in_telemetry_on_the_deck_is_still_a_landing():
    def gap(flight, seen):
        if flight.mode == "touchdown":
            ticks.append(seen)
        return replace(seen, telemetry=()) if 0 < len(ticks) < 50 else seen

    ticks = []
    assert Flight("still", meddle=gap).ending.outcome == Outcome.LANDED_ON_PAD


def test_it_lands_on_telemetry_at_10_hz_and_declines_at_5():
    assert Flight("road", {"sim.telemetry.rate": 10}).score.verdict == "success"
    assert_landed_elsewhere(Flight("road", {"sim.telemetry.rate": 5}), "10 Hz")


def test_a_search_that_finds_nothing_ends_at_the_take_off_point():
    hover = {"search.pattern": "hover", "search.centre": [20, 0], "search.timeout": 12}
    flight = Flight(
        "still",
        hover,
        lambda _, seen: replace(seen, sighting=seen.sighting and replace(seen.sighting, pad=None)),
    )
    assert_landed_elsewhere(flight, "search ended")
    assert abs(horizontal(flight.ticks[-1][1].world_from_body.position)) < 2.5


@pytest.mark.parametrize("below", [1.0, 0.25])
def test_an_abort_gets_clear_of_the_platform_before_landing(below):
    flight = Flight("still", {"safety.rally_reach": 0}, when_low(abort, below, lasting=0))
    assert_landed_elsewhere(flight, "aborted")
    truth = flight.ticks[-1][1]
    assert math.dist(truth.world_from_body.position, truth.world_from_pad.position) > 2


def test_an_abort_just_after_arming_still_ends_with_the_motors_stopped():
    def abort_while_engaging(_flight, seen):
        engaging = tuple(replace(sample, authority=Authority.AVAILABLE) for sample in seen.telemetry)
        order = Order.ABORT if math.isclose(seen.time, 1.0) else None
        return replace(seen, telemetry=engaging, order=order) if seen.time < 2 else seen

    flight = Flight("road", meddle=abort_while_engaging)
    assert not flight.world.armed
    assert "aborted" in flight.ending.reason


def test_over_water_it_holds_and_on_a_failing_battery_tries_for_the_pad():
    def abort_then_drain(flight, seen):
        if flight.mode == "airborne.failsafe.hold" and seen.time > 25:
            flight.world.battery.charge = 0.15
        return aborting(flight, seen)

    aborting = when_low(abort, lasting=0)
    flight = Flight("still", {"safety.ground_landable": False}, abort_then_drain)
    assert "airborne.failsafe.hold" in flight.states
    assert "airborne.failsafe.land_here" not in flight.states
    assert flight.score.verdict == "success"


def test_a_pad_that_leaves_the_fence_is_let_go():
    flight = Flight("road", {"safety.fence_radius": 40})
    assert flight.score.verdict == "safe"
    assert max(abs(horizontal(truth.world_from_body.position)) for _, truth in flight.ticks) < 40


def test_a_deck_too_fast_for_the_land_detector_is_declined_by_name():
    assert_landed_elsewhere(Flight("road", {"touchdown.motor_stop": "autopilot"}), "touchdown.motor_stop")


def test_on_a_slow_deck_the_vehicles_own_detector_stops_the_motors():
    flight = Flight("still", {"touchdown.motor_stop": "autopilot"})
    assert flight.ending.outcome == Outcome.LANDED_ON_PAD
    assert Request.STOP_MOTORS not in {
        decision.command.request for decision, _ in flight.ticks if decision.command
    }


def test_a_jolt_in_the_air_never_stops_the_motors():
    def jolt(flight, seen):
        shaken = [replace(sample, specific_force=(0, 0, 25.0)) for sample in seen.telemetry]
        return (
            replace(seen, telemetry=tuple(shaken))
            if flight.height > 0.2 and round(seen.time * 50) % 4 == 0
            else seen
        )

    assert Flight("road", meddle=when_low(jolt)).score.verdict == "success"


def test_the_camera_alone_never_stops_the_motors():
    def deck_seems_nearer(_flight, seen):
        if not (seen.sighting and (fix := seen.sighting.pad)):
            return seen
        x, y, z = fix.camera_from_pad.position
        nearer = replace(fix, camera_from_pad=replace(fix.camera_from_pad, position=(x, y, z - 0.4)))
        return replace(seen, sighting=replace(seen.sighting, pad=nearer))

    flight = Flight("still", {"landing.attempts": 2}, deck_seems_nearer)
    assert_landed_elsewhere(flight, "landing.attempts")


def test_after_a_pilot_takes_over_nothing_is_sent():
    def take_over(flight, seen):
        flight.world.authority = Authority.TAKEN
        return seen

    flight = Flight("road", meddle=when_low(take_over, below=2.0))
    assert flight.ending.outcome == Outcome.HANDED_OVER
    assert flight.ticks[-1][0].command is None


def test_sticks_cannot_fly_it_into_the_ground():
    flight = Flight("road", {"script": [{"duration": 12, "forward": -2, "climb_rate": -1.5}]})
    assert_landed_elsewhere(flight, "script")


class RaisingGuidance(PredictiveGuidance):
    def steer(self, chase):
        return super().steer(chase) if chase.height > 0.5 else 1 / 0


class NonFiniteObserver(Observer):
    calls = 0

    def update(self, residual, dt):
        self.calls += 1
        return math.nan if self.calls > 400 else 0j


@pytest.mark.parametrize(
    ("setting", "plug_in"),
    [("landing.controller", "RaisingGuidance"), ("control.observer", "NonFiniteObserver")],
)
def test_a_failing_controller_is_dropped_and_the_vehicle_landed(setting, plug_in):
    assert_landed_elsewhere(Flight("road", {setting: f"{__name__}:{plug_in}"}), "a fault in the autopilot")
