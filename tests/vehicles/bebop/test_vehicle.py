import math
import time
from contextlib import closing

import pytest

pytest.importorskip("pyparrot")

from alight.configs.loading import load_mission
from alight.errors import FlightError
from alight.sim.emulators.bebop import firmware
from alight.sim.emulators.bebop.catalogue import Message
from alight.sim.emulators.ports import free_udp_port, tcp_server
from alight.vehicles.bebop import connection, link
from alight.vehicles.bebop.vehicle import Bebop
from tests.vehicles.parrot.bench import connected, emulating


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(link, "ANSWER_TIMEOUT", 0.4)


def test_it_flies_by_the_limits_that_the_vehicle_reports(monkeypatch):
    monkeypatch.setitem(
        firmware.LIMITS, Message.SET_MAX_TILT, (Message.MAX_TILT, "tilt", math.radians(1), 5, 10)
    )
    with emulating("bebop") as emulator, connected(emulator) as vehicle:
        assert math.degrees(vehicle.capabilities.max_tilt) == pytest.approx(10)
        assert (vehicle.capabilities.ceiling, vehicle.capabilities.camera_levelled) == (30, True)
        assert emulator.firmware.aim == (-83, 0)
        assert [finding.level for finding in vehicle.inspect()] == ["ok"]
        assert not emulator.world.armed


@pytest.mark.slow
def test_it_believes_the_reported_stabilisation_and_tilt_not_the_requested_ones(impatient):
    straight_down = {"sim.camera.levelled": False, "camera.rotation_deg": [0, 0, 0]}
    with emulating("bebop", straight_down) as emulator, connected(emulator) as vehicle:
        assert not vehicle.capabilities.camera_levelled
        (finding,) = vehicle.inspect()
        assert finding.level == "failure"
        assert "[0, -7, 0]" in finding.detail


def test_a_second_controller_is_refused():
    with emulating("bebop") as emulator, connected(emulator):
        mission = load_mission(
            emulator.reach.rewire(emulator.mission), {"vehicle.options.telemetry_port": free_udp_port()}
        )
        with (
            closing(Bebop(mission, time.monotonic)) as second,
            pytest.raises(FlightError, match="another controller"),
        ):
            second.open()


def test_a_handshake_that_is_never_answered_times_out(monkeypatch):
    monkeypatch.setattr(connection, "HANDSHAKE_TIMEOUT", 0.1)
    with tcp_server() as silent:
        ports = {"handshake_port": silent.getsockname()[1], "telemetry_port": free_udp_port()}
        mission = load_mission("bebop", {"vehicle.link": "127.0.0.1", "vehicle.options": ports})
        with (
            closing(Bebop(mission, time.monotonic)) as vehicle,
            pytest.raises(FlightError, match="timed out"),
        ):
            vehicle.open()
