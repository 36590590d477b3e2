"""The real-time rig, against an emulator in its own process and with encoded video."""

import os
import signal
import socket
import time
from contextlib import closing
from dataclasses import replace
from unittest.mock import Mock

import pytest

import alight
from alight.configs.loading import load_mission
from alight.errors import FlightError, InputError
from alight.frames import IDENTITY, ZERO
from alight.messages import (
    Authority,
    Capabilities,
    Command,
    Decision,
    Order,
    Outcome,
    Readings,
    Request,
    Telemetry,
)
from alight.runtime.live import LiveRig, open_live_rig

pytestmark = pytest.mark.slow
# No two real-time flights are alike, and a deck that swerves at the last moment can spoil any.
STEADY = {"sim.platform.motion": "straight", "sim.wind.speed": 1}
# It climbs, because PX4 disarms after 10 s on the ground.
ENGAGE = Decision("preflight", Command((0.0, 0.0), climb_rate=0.3, request=Request.ENGAGE))


def state(emulator):
    return emulator.setpoints, emulator.world.armed, emulator.mode.name


def tick_until(rig, condition, seconds=30):
    """Every observation up to the one that meets the condition."""
    observations = [rig.observe()]
    while not condition(observations[-1]):
        assert observations[-1].time - observations[0].time < seconds
        rig.act(ENGAGE)
        observations.append(rig.observe())
    return observations


def test_px4_lands_and_never_touches_the_missions_own_link_or_source(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as real:
        place = f"127.0.0.1:{real.getsockname()[1]}"
        wiring = {"vehicle.link": f"tcp:{place}", "camera.source": f"http://{place}/video"}
        flight = alight.fly("px4", wiring | STEADY, emulate=True, out=tmp_path)
        real.setblocking(False)
        with pytest.raises(BlockingIOError):
            real.accept()
    assert (flight.outcome, flight.truth.verdict) == (Outcome.LANDED_ON_PAD, "success")


def test_setpoints_go_on_while_a_stalled_or_crashed_tracker_is_replaced():
    with closing(open_live_rig(load_mission("px4", {"sim.camera.rate": 10}), emulate=True)) as rig:
        tracking, emulator = rig.aircraft.tracking, rig.aircraft.emulator
        for restarts, fault in enumerate((signal.SIGSTOP, signal.SIGSEGV), start=1):
            tick_until(rig, lambda now: now.sighting)
            before = emulator.call(state)[0]
            os.kill(tracking.worker.pid, fault)
            blind = tick_until(rig, lambda now, count=restarts: tracking.restarts == count and now.sighting)
            assert len(blind) > 10
            assert emulator.call(state)[0] - before >= len(blind) - 2


def test_in_shadow_the_core_believes_that_it_flies_but_nothing_reaches_the_vehicle():
    mission = load_mission("px4", {"sim.camera.rate": 10, "vehicle.response.tilt_lag": 0.4})
    with closing(open_live_rig(mission, emulate=True, shadow=True)) as rig:
        start = rig.observe().time
        samples = [
            each for now in tick_until(rig, lambda now: now.time > start + 1) for each in now.telemetry
        ]
        assert {sample.authority for sample in samples} == {Authority.OURS}
        assert rig.aircraft.emulator.call(state) == (0, False, "HOLD")
        assert rig.capabilities.tilt_lag == 0.4


def test_in_shadow_a_real_flight_starts_when_the_pilot_arms():
    sample = Telemetry(0.0, ZERO, ZERO, IDENTITY)
    aircraft = Mock(capabilities=Capabilities(), emulator=None, clock=time.monotonic)
    aircraft.tracking.take.return_value = None
    with closing(LiveRig(aircraft, shadow=True)) as rig:
        assert rig.capabilities.waits_for_start
        for armed, order in ((False, None), (True, Order.START)):
            aircraft.vehicle.read.return_value = Readings((replace(sample, armed=armed),))
            assert rig.observe().order is order
            rig.act(ENGAGE)
    aircraft.vehicle.send.assert_not_called()


def test_a_failed_check_comes_before_the_question():
    mission = load_mission("px4", {"sim.battery.charge": 0.15, "sim.camera.rate": 10})
    with pytest.raises(FlightError, match=r"nothing was armed\s+battery: 15 %"):
        open_live_rig(mission, emulate=True, confirm=lambda _: pytest.fail("asked"))


def test_a_no_arms_nothing():
    asked = []
    with pytest.raises(FlightError, match="not confirmed"):
        open_live_rig(load_mission("px4", {"sim.camera.rate": 10}), emulate=True, confirm=asked.extend)
    assert "obstacles" in [finding.subject for finding in asked]


def test_a_built_in_mission_cannot_fly_a_real_vehicle():
    with pytest.raises(InputError, match=r"vehicle\.link, vehicle\.gear_height, camera\.source.*--emulate"):
        open_live_rig(load_mission("px4"))
