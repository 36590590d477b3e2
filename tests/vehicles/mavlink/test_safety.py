"""Whole missions over MAVLink: each row of the safety table, and a bad link."""

import os
import random
import signal
import socket

import pytest
from pymavlink.dialects.v20 import common as mavlink

from alight.frames import horizontal
from alight.messages import Outcome
from alight.mission.autopilot import Autopilot
from alight.mission.states import DESCEND, EXPLORE, HOLD
from alight.runtime.interruption import Interruption
from tests.vehicles.mavlink.wire import Wire

SETPOINT, COMMAND = "SET_POSITION_TARGET_LOCAL_NED", "COMMAND_LONG"
STILL = {"sim.platform.speed": 0, "search.speed": 2}
pytestmark = pytest.mark.slow
both = pytest.mark.parametrize("kind", ["px4", "ardupilot"])


class Once:
    """A listener that acts the first time that the flight is in a mode, and at most so high over the pad."""

    def __init__(self, mode, action, below=100.0):
        self.mode, self.action, self.below, self.time = mode, action, below, None

    def __call__(self, observation, decision, _, truth):
        if self.time is None and decision.mode == self.mode and above_pad(truth) < self.below:
            self.time = observation.time
            self.action()


class Path(list):
    def __call__(self, observation, decision, _, truth):
        self.append(truth)


def above_pad(truth):
    return truth.world_from_body.position[2] - truth.world_from_pad.position[2]


def place(truth):
    return horizontal(truth.world_from_body.position)


def assert_landed_on_pad(ending):
    assert (ending.outcome, ending.score.verdict) == (Outcome.LANDED_ON_PAD, "success"), ending


def assert_landed_at(wire, ending, spot, reason):
    assert (ending.outcome, ending.score.verdict) == (Outcome.LANDED_ELSEWHERE, "safe"), ending
    assert reason in ending.reason
    assert abs(place(wire.truth()) - spot) < 2
    assert not wire.world.armed


@pytest.mark.parametrize(
    ("kind", "faster"),
    [("px4", {}), ("ardupilot", {}), ("px4", {"sim.platform.speed": 8, "search.speed": 10})],
)
def test_it_lands_on_a_weaving_deck(kind, faster):
    with Wire(kind, faster) as wire:
        assert_landed_on_pad(wire.open().fly())


def test_ardupilot_lands_on_a_steady_deck_with_its_stock_jerk_limits():
    with Wire("ardupilot", STILL) as wire:
        wire.emulator.parameters |= {"PSC_JERK_XY": 5.0, "PSC_JERK_Z": 5.0, "WPNAV_ACCEL_Z": 100.0}
        assert_landed_on_pad(wire.open().fly())


@both
def test_it_lands_through_20_percent_packet_loss(kind):
    with Wire(kind) as wire:
        wire.emulator.endpoint.loss = 0.2
        assert_landed_on_pad(wire.open().fly())


def test_it_lands_through_garbage_datagrams():
    draw = random.Random(0)
    with Wire("px4") as wire, socket.socket(type=socket.SOCK_DGRAM) as stranger:
        _, host, port = wire.emulator.reach.link.split(":")

        def pester(*_):
            stranger.sendto(
                draw.choice((b"", b"\xfd", b"\xfe")) + draw.randbytes(draw.randrange(300)), (host, int(port))
            )
            damaged = bytearray(wire.sent[-1][1].get_msgbuf())
            damaged[draw.randrange(len(damaged))] ^= 1 << draw.randrange(8)
            wire.emulator.endpoint.write(damaged[: draw.randrange(1, 2 * len(damaged))])

        assert_landed_on_pad(wire.open().fly(pester))


def test_it_lands_with_video_150_ms_later_than_the_mission_says():
    decisions = []
    with Wire("px4", {"camera.latency": 0.08, "sim.camera.latency": 0.23}) as wire:
        assert_landed_on_pad(wire.open().fly(lambda _, decision, *__: decisions.append(decision)))
    assert decisions[-1].video_delay == pytest.approx(0.23, abs=0.03)


@both
def test_a_pilot_who_changes_mode_gets_the_vehicle_for_good(kind):
    with Wire(kind) as wire:
        switch = Once(DESCEND, wire.emulator.take_over)
        assert wire.open().fly(switch).outcome is Outcome.HANDED_OVER
        assert not wire.sent_since(switch.time + 0.15, SETPOINT) + wire.sent_since(switch.time, COMMAND)
        assert wire.world.armed


def test_stale_video_while_landing_means_climb_reacquire_and_land():
    with Wire("px4") as wire:
        blind = Once(DESCEND, lambda: setattr(wire.world.camera, "blind", True), below=1.5)
        see = Once("airborne.land.go_around", lambda: setattr(wire.world.camera, "blind", False))
        ending = wire.open().fly(blind, see)
    assert see.time > blind.time
    assert_landed_on_pad(ending)


def test_a_pad_that_stays_lost_is_searched_for_again_and_then_given_up():
    with Wire(
        "px4", {"search.timeout": 9, "sim.platform.motion": "straight", "safety.rally_reach": 0}
    ) as wire:
        ending = wire.open().fly(Once(DESCEND, lambda: setattr(wire.world.camera, "blind", True), below=1.5))
    assert ending.states.count("airborne.explore") == 2
    assert (ending.outcome, ending.score.verdict) == (Outcome.LANDED_ELSEWHERE, "safe")


@both
def test_no_pad_by_the_end_of_the_search_means_landing_at_the_rally_point(kind):
    with Wire(
        kind, STILL | {"sim.platform.lead": 100, "search.timeout": 2, "safety.rally_point": [0, -5]}
    ) as wire:
        assert_landed_at(wire, wire.open().fly(), -5j, "search ended")


def test_a_low_battery_means_landing_at_the_take_off_point():
    with Wire("px4", STILL) as wire:
        ending = wire.open().fly(
            Once(DESCEND, lambda: setattr(wire.world.battery, "charge", 0.19), below=1.5)
        )
        assert_landed_at(wire, ending, 0, "battery")


def test_out_of_reach_of_the_rally_point_it_lands_clear_of_the_platform():
    with Wire("px4", STILL | {"safety.rally_reach": 1}) as wire:
        ending = wire.open().fly(
            Once(DESCEND, lambda: setattr(wire.world.battery, "charge", 0.19), below=1.0)
        )
        assert (ending.outcome, ending.score.verdict) == (Outcome.LANDED_ELSEWHERE, "safe")
        assert 1.5 < abs(place(wire.truth()) - horizontal(wire.truth().world_from_pad.position)) < 5


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda each: each.name)
def test_a_signal_means_landing_at_the_take_off_point(number):
    interruption = Interruption()
    with Wire("px4", STILL) as wire, interruption.on_signals():
        ending = wire.open().fly(
            Once(DESCEND, lambda: os.kill(os.getpid(), number)), interruption=interruption
        )
        assert_landed_at(wire, ending, 0, "aborted")


@both
def test_an_abort_just_after_arming_does_not_leave_the_vehicle_flying(kind):
    interruption = Interruption()
    with Wire(kind, STILL) as wire:
        asked = []

        def abort(*_):
            if not wire.emulator.landed and not asked:
                asked.append(interruption.request())

        wire.open().fly(abort, interruption=interruption)
        wire.wait(15)
        assert not wire.world.armed
        assert wire.world.finish().verdict == "safe"


def test_an_exception_in_the_core_means_landing_at_the_take_off_point(monkeypatch):
    with Wire("px4", STILL) as wire:
        autopilot = Autopilot(wire.mission.for_autopilot(), wire.open().capabilities)
        broken = Once(DESCEND, lambda: monkeypatch.setattr(autopilot.situation.estimator, "hint", None))
        assert_landed_at(wire, wire.fly(broken, autopilot=autopilot), 0, "fault in the autopilot")


def test_over_water_it_holds_for_the_pilot():
    interruption, path = Interruption(), Path()
    with Wire("px4", STILL | {"safety.ground_landable": False}) as wire:
        abort = Once(DESCEND, interruption.request)

        def pilot(observation, *_):
            if abort.time and observation.time > abort.time + 15:
                wire.emulator.take_over()

        ending = wire.open().fly(abort, pilot, path, interruption=interruption)
    assert ending.states[-2:] == (HOLD, "handed_over")
    assert min(map(above_pad, path[-700:])) > 0.8


def test_over_water_a_failing_battery_keeps_trying_for_the_pad():
    with Wire("px4", {"safety.ground_landable": False}) as wire:
        assert_landed_on_pad(
            wire.open().fly(Once(DESCEND, lambda: setattr(wire.world.battery, "charge", 0.07)))
        )


def test_a_pad_that_leaves_the_fence_is_let_go_and_no_limit_is_crossed():
    limits = {
        "safety.fence_radius": 45,
        "safety.ceiling": 4.6,
        "search.timeout": 10,
        "landing.enabled": False,
    }
    with Wire("px4", limits) as wire:
        ending = wire.open().fly(path := Path())
    assert any("fence" in change.reason for change in ending.transitions)
    assert 35 < max(abs(place(truth)) for truth in path) < 45.5
    assert max(truth.world_from_body.position[2] for truth in path) < 4.6 + 0.5
    assert ending.score.verdict == "safe"


def test_on_stale_telemetry_only_a_stop_is_sent_and_the_vehicles_own_failsafe_takes_it():
    with Wire("px4") as wire:
        mute = Once(DESCEND, lambda: wire.emulator.streams.clear())
        ending = wire.open().fly(mute)
        assert {(sent.vx, sent.vy, sent.vz) for sent in wire.sent_since(mute.time + 0.7, SETPOINT)} == {
            (0, 0, 0)
        }
        assert not wire.sent_since(mute.time + 1.2, SETPOINT)
        assert wire.emulator.failsafe
    assert ending.outcome is Outcome.FAILED
    assert "link was lost" in ending.reason


@pytest.mark.parametrize("mode", [EXPLORE, DESCEND])
def test_the_setpoint_that_ardupilot_flies_on_after_the_link_goes_is_a_stop(mode):
    with Wire("ardupilot") as wire:
        wire.open().fly(Once(mode, lambda: wire.emulator.streams.clear()))
        last = wire.sent_since(0, SETPOINT)[-1]
    assert (last.vx, last.vy, last.vz, last.afx, last.afy, last.afz) == (0,) * 6


@both
def test_a_lost_link_is_reported(kind):
    with Wire(kind) as wire:
        ending = wire.open().fly(Once(DESCEND, lambda: setattr(wire.emulator.endpoint, "loss", 1.0), below=3))
    assert ending.outcome is Outcome.FAILED
    assert "link_lost" in ending.states


@both
def test_an_estimator_reset_moves_neither_the_pad_nor_the_take_off_point(kind):
    def jump(wire):
        return Once(DESCEND, lambda: wire.world.sensors.jump((6.0, -4.0, 1.0)), below=2)

    with Wire(kind, STILL) as wire:
        assert_landed_on_pad(wire.open().fly(jump(wire)))
    with Wire(kind, STILL) as wire:
        drain = Once(DESCEND, lambda: setattr(wire.world.battery, "charge", 0.19), below=1.5)
        assert_landed_at(wire, wire.open().fly(jump(wire), drain), 0, "battery")


def test_a_range_finder_that_goes_stale_stops_motion_in_its_direction():
    beam = {"rangefinders": [{"direction": "forward"}], "sim.platform.lead": 200, "search.speed": 3}
    stop, path = Interruption(leave_after=1), Path()
    with Wire("px4", STILL | beam) as wire:
        muted = []

        def mute_at_speed(observation, _, __, truth):
            if not muted and truth.velocity[0] > 2:
                muted.append(observation.time)
                wire.emulator.streams.pop(mavlink.MAVLINK_MSG_ID_DISTANCE_SENSOR)
            if muted and observation.time > muted[0] + 4:
                stop.request()

        wire.open().fly(mute_at_speed, path, interruption=stop)
    assert muted
    assert max(truth.velocity[0] for truth in path[-50:]) < 0.3


def test_a_deck_too_fast_for_the_land_detector_is_declined_unless_the_stop_is_forced():
    with Wire("px4", {"touchdown.motor_stop": "autopilot", "safety.rally_reach": 0}) as wire:
        ending = wire.open().fly()
    assert "touchdown.motor_stop" in ending.reason
    assert ending.score.verdict == "safe"


@both
def test_by_default_the_motors_are_never_forced_off(kind):
    with Wire(kind, STILL | {"touchdown.motor_stop": "autopilot"}) as wire:
        ending = wire.open().fly()
        assert all(sent.param2 == 0 for sent in wire.sent_since(0, COMMAND) if sent.command == 400)
    assert ending.outcome is Outcome.LANDED_ON_PAD
    assert ending.score.verdict != "crash"
