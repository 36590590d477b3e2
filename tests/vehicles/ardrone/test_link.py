import math
import socket
import time
from contextlib import closing

import pytest

from alight.configs.loading import load_mission
from alight.errors import FlightError
from alight.messages import Command, Request
from alight.sim.emulators.ports import udp_socket
from alight.vehicles.ardrone import link
from alight.vehicles.ardrone.navdata import State
from alight.vehicles.ardrone.vehicle import ArDrone
from alight.vehicles.parrot.piloting import Phase
from tests.vehicles.parrot.bench import command_until, connected, emulating, engage, wait_until


def eavesdrop(emulator, dropped=lambda datagram: False):
    heard, receive = [], emulator.firmware.receive

    def tap(datagram, now):
        heard.append(datagram)
        return 0 if dropped(datagram) else receive(datagram, now)

    emulator.firmware.receive = tap
    return heard


def test_the_handshake_sets_the_limits_and_the_camera_and_moves_nothing():
    options = {"vehicle.options": {"max_tilt_deg": 9, "max_climb": 0.5, "ceiling": 4}}
    with emulating("ardrone", options) as emulator:
        heard = eavesdrop(emulator)
        with connected(emulator) as vehicle:
            wait_until(lambda: b"FTRIM" in b"".join(heard))
            limits = emulator.flight.limits
            assert (limits.tilt, limits.climb, limits.ceiling) == pytest.approx(
                (math.radians(9), 0.5, 4), 1e-3
            )
            assert vehicle.capabilities.ceiling == 4
            assert emulator.firmware.shows_bottom_camera
            assert [finding.level for finding in vehicle.inspect()] == ["ok"]
            emulator.firmware.flags |= State.SONAR_DEAF
            wait_until(lambda: ("sonar", "failure") in [(f.subject, f.level) for f in vehicle.inspect()])
    assert b"REF" not in b"".join(heard)
    assert b"PCMD" not in b"".join(heard)


@pytest.mark.slow
def test_the_handshake_survives_lost_datagrams_and_an_earlier_clients_count():
    with emulating("ardrone") as emulator:
        emulator.firmware.receive(b"AT*COMWDG=90000\r", math.inf)
        once = [b"=1\r", b"video_channel", b"CTRL"]

        def dropped(datagram):
            mark = next((mark for mark in once if mark in datagram), None)
            return mark and not once.remove(mark)

        eavesdrop(emulator, dropped)
        with connected(emulator):
            assert emulator.firmware.shows_bottom_camera
            assert not once


def test_silence_is_one_clear_error(monkeypatch):
    monkeypatch.setattr(link, "CONNECT_TIMEOUT", 0.1)
    with udp_socket() as silent:
        ports = dict.fromkeys(["command_port", "navdata_port"], silent.getsockname()[1])
        mission = load_mission("ardrone", {"vehicle.link": "127.0.0.1", "vehicle.options": ports})
        with (
            closing(ArDrone(mission, time.monotonic)) as vehicle,
            pytest.raises(FlightError, match="no navdata"),
        ):
            vehicle.open()


def test_garbage_and_late_packets_are_passed_over():
    with emulating("ardrone") as emulator, connected(emulator) as vehicle:
        command_until(vehicle, None, lambda _: True)
        with socket.socket(type=socket.SOCK_DGRAM) as stranger:
            for garbage in (b"", b"\x88\x77\x66\x55" * 9, bytes(2000)):
                stranger.sendto(garbage, emulator._client)
        emulator._sequence -= 20
        since = time.monotonic()
        times = []
        command_until(vehicle, None, lambda sample: times.append(sample.time) or sample.time > since + 0.3)
        assert times == sorted(set(times))


@pytest.mark.slow
def test_the_emergency_toggle_cuts_once_and_the_next_flight_clears_it():
    with emulating("ardrone") as emulator:
        with connected(emulator) as vehicle:
            command_until(vehicle, Command(request=Request.ENGAGE), lambda sample: sample.armed)
            since = time.monotonic()
            command_until(
                vehicle, Command(request=Request.STOP_MOTORS), lambda sample: sample.time > since + 0.5
            )
            assert emulator.flight.phase is Phase.CUT_OUT
        with connected(emulator) as vehicle:
            assert "emergency" in [finding.subject for finding in vehicle.inspect()]
            engage(vehicle)
        heard = eavesdrop(emulator)
        with connected(emulator) as vehicle:
            since = time.monotonic()
            command_until(vehicle, None, lambda sample: sample.time > since + 0.2)
        assert emulator.flight.phase is Phase.FLYING
        assert b"FTRIM" not in b"".join(heard)


@pytest.mark.slow
def test_the_video_comes_back_after_a_drop():
    with (
        emulating("ardrone", video=True) as emulator,
        connected(emulator) as vehicle,
        closing(vehicle.open_camera()) as camera,
    ):
        wait_until(lambda: camera.newest(0.1))
        emulator.world.camera.blind = True
        wait_until(lambda: camera.fault)
        camera.newest(0)
        emulator.world.camera.blind = False
        assert wait_until(lambda: camera.newest(0.1))
