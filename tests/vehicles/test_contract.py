"""What the flight loop relies on, for every adapter against its emulator. A new kind adds its mission."""

import math
import time
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest

from alight.configs.loading import load_mission
from alight.errors import InputError
from alight.frames import UP, along, direction, horizontal, rotate, wrap_angle, yaw_of
from alight.messages import Authority, Command, Request
from alight.runtime.live.aircraft import Aircraft
from alight.runtime.preflight.aircraft import inspect_aircraft
from alight.runtime.rig import TICK
from alight.vehicles.registry import require_libraries

MISSIONS = ["px4", "ardupilot", "bebop", "ardrone", "ros2"]
CALM = {"sim.wind.speed": 0, "sim.platform.speed": 0, "sim.camera.rate": 12, "search.pattern": "path",
        "search.path": [[0, 0], [-40, 0]], "sim.platform.lead": 30}  # fmt: skip
HOVER = Command((0.0, 0.0), (0.0, 0.0))
TOWARD = direction(math.radians(60))

pytestmark = pytest.mark.slow


def setpoints_seen(emulator):
    return emulator.setpoints


def is_armed(emulator):
    return emulator.world.armed


class Pilot:
    def __init__(self, aircraft):
        self.aircraft, self.samples, self.ages = aircraft, [], []

    def hold(self, command, seconds, until=lambda now: False):
        """Returns the last sample with the truth at that moment."""
        vehicle, clock = self.aircraft.vehicle, self.aircraft.clock
        deadline = clock() + seconds
        while clock() < deadline and not (self.samples and until(self.samples[-1])):
            if command:
                vehicle.send(command)
            time.sleep(TICK)
            fresh = vehicle.read().telemetry
            self.samples += fresh
            self.ages += [clock() - sample.time for sample in fresh]
        return SimpleNamespace(told=self.samples[-1], true=self.aircraft.emulator.truth())

    def push(self):
        """About 1.5 m/s² toward `TOWARD`, in whichever form the vehicle takes."""
        pair = (1.5 * TOWARD.real, 1.5 * TOWARD.imag)
        return (
            Command(None, pair) if self.aircraft.capabilities.takes == "tilt" else Command(pair, (0.0, 0.0))
        )


@pytest.fixture(scope="module", params=MISSIONS)
def flight(request):
    """One short flight by hand, with what was seen at each stage."""
    mission = load_mission(request.param, CALM)
    try:
        require_libraries(mission.vehicle.kind)
    except InputError as missing:
        pytest.skip(str(missing))
    with closing(Aircraft(mission, emulate=True)) as aircraft:
        pilot, emulator = Pilot(aircraft), aircraft.emulator
        seen = SimpleNamespace(
            pilot=pilot, capabilities=aircraft.capabilities, findings=inspect_aircraft(aircraft)
        )
        seen.waiting, seen.armed_unasked = pilot.hold(None, 0.6), emulator.call(is_armed)
        engage = replace(HOVER, request=Request.ENGAGE)
        seen.engaged = pilot.hold(engage, 15, lambda now: now.armed and now.authority is Authority.OURS)
        ground = seen.waiting.told.position[2]
        seen.climbed = pilot.hold(
            replace(HOVER, climb_rate=0.7), 10, lambda now: now.position[2] > ground + 1.3
        )
        seen.turned = pilot.hold(replace(HOVER, yaw_rate=0.8), 1.2)
        seen.settled = pilot.hold(HOVER, 0.6)
        seen.pushed = pilot.hold(pilot.push(), 1.4)
        seen.stopped = pilot.hold(replace(HOVER, request=Request.STOP_MOTORS), 3, lambda now: not now.armed)
        pilot.hold(None, 0.7)
        before = emulator.call(setpoints_seen)
        pilot.hold(None, 0.4)
        seen.setpoints_after_silence = emulator.call(setpoints_seen) - before
        aircraft.vehicle.close()
    return seen


def heading(state):
    return yaw_of(state.true.world_from_body.rotation)


def test_it_passes_the_preflight_check_with_video(flight):
    assert [each for each in flight.findings if each.level == "failure"] == []
    assert {"telemetry", "battery", "camera", "calibration"} <= {each.subject for each in flight.findings}


def test_connecting_arms_nothing(flight):
    told = flight.waiting.told
    assert not flight.armed_unasked
    assert (told.armed, told.landed, told.authority) == (False, True, Authority.AVAILABLE)
    assert 0.9 < told.battery <= 1


def test_repeating_engage_gives_us_an_armed_vehicle(flight):
    assert (flight.engaged.told.armed, flight.engaged.told.authority) == (True, Authority.OURS)


def test_up_is_up(flight):
    assert flight.climbed.true.world_from_body.position[2] > 1.1
    assert flight.climbed.told.velocity[2] > 0.2
    assert not flight.climbed.told.landed


def test_a_positive_yaw_rate_turns_anticlockwise_and_is_reported_so(flight):
    turned = wrap_angle(heading(flight.settled) - heading(flight.climbed))
    reported = wrap_angle(
        yaw_of(flight.settled.told.world_from_body) - yaw_of(flight.climbed.told.world_from_body)
    )
    assert turned == pytest.approx(0.96, abs=0.4)
    assert reported == pytest.approx(turned, abs=0.2)


def test_commands_and_telemetry_are_east_north_up_whatever_the_heading(flight):
    true, told = horizontal(flight.pushed.true.velocity), horizontal(flight.pushed.told.velocity)
    assert along(true, TOWARD) > 0.8
    assert abs(along(true, 1j * TOWARD)) < 0.35 * along(true, TOWARD)
    assert abs(told - true) < 0.7
    assert (
        along(horizontal(flight.pushed.told.position) - horizontal(flight.settled.told.position), TOWARD)
        > 0.2
    )


def test_the_reported_attitude_leans_the_way_that_it_accelerates(flight):
    start, end = flight.settled.told.time + 0.5, flight.settled.told.time + 1.0
    leans = [
        horizontal(rotate(each.world_from_body, UP))
        for each in flight.pilot.samples
        if start < each.time < end
    ]
    assert along(sum(leans) / len(leans), TOWARD) > 0.05


def test_samples_are_finite_in_order_and_dated_on_our_clock(flight):
    samples, ages = flight.pilot.samples, sorted(flight.pilot.ages)
    assert all(math.isfinite(sum(each.position + each.velocity + each.world_from_body)) for each in samples)
    assert all(before.time <= after.time for before, after in pairwise(samples))
    assert ages[0] >= 0
    assert ages[len(ages) // 10] < 0.3


def test_stop_motors_stops_them(flight):
    assert not flight.stopped.told.armed


def test_setpoints_end_when_commands_do(flight):
    assert flight.setpoints_after_silence == 0
