import os
import select
import socket
import threading
import time
import tty
from contextlib import ExitStack, closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pymavlink.dialects.v20 import common as mavlink

from alight.configs.loading import load_mission
from alight.errors import FlightError
from alight.messages import Authority
from alight.sim.emulators.ports import LOOPBACK, free_udp_port
from alight.sim.emulators.process import EmulatorProcess
from alight.vehicles.mavlink.address import parse_address
from alight.vehicles.mavlink.px4 import Px4
from alight.vehicles.mavlink.transport import Parser, open_transport, parse_datagram
from tests.vehicles.mavlink.wire import ENGAGE

HEARTBEAT = mavlink.MAVLink_heartbeat_message(2, 12, 0, 0, 3, 3).pack(mavlink.MAVLink(None, 1, 1))


def assert_refused(link, reason):
    vehicle = Px4(load_mission("px4", {"vehicle.link": link}), time.monotonic)
    with closing(vehicle), pytest.raises(FlightError, match=reason):
        vehicle.open()


@given(st.binary(max_size=300), st.integers(0, len(HEARTBEAT) - 1))
def test_no_garbage_or_truncated_datagram_costs_the_next_one(garbage, cut):
    assert not parse_datagram(HEARTBEAT[:cut])
    parse_datagram(b"\xfd" + garbage)
    assert [message.autopilot for message in parse_datagram(HEARTBEAT * 2)] == [12, 12]


@given(st.binary(max_size=300), st.integers(1, 40))
def test_a_stream_finds_its_footing_after_garbage_however_it_is_cut_up(garbage, size):
    parser, stream = Parser(), garbage + HEARTBEAT * 40
    messages = [
        each for start in range(0, len(stream), size) for each in parser.feed(stream[start : start + size])
    ]
    assert len(messages) >= 10


def test_a_tcp_link_comes_back_and_never_blocks_the_sender():
    with socket.create_server((LOOPBACK, 0)) as server:
        transport = open_transport(parse_address(f"tcp:{LOOPBACK}:{server.getsockname()[1]}"))
        with closing(transport):
            with server.accept()[0]:
                for _ in range(200):
                    transport.write(bytes(100_000))
            assert transport.receive(5) == []
            with server.accept()[0] as again:
                again.sendall(HEARTBEAT)
                assert len(transport.receive(5)) == 1


@pytest.mark.parametrize("link", ["/dev/no-such-port", "tcp:127.0.0.1:{closed}"])
def test_a_link_that_cannot_be_opened_is_one_clear_error(link):
    with socket.socket() as not_listening:
        not_listening.bind((LOOPBACK, 0))
        link = link.format(closed=not_listening.getsockname()[1])
        assert_refused(link, f"cannot open {link}")


class Bridge(threading.Thread):
    """Joins the emulator's UDP port to a stream of bytes, as a router or a cable would."""

    def __init__(self, port, descriptor):
        super().__init__(daemon=True)
        self.udp, self.descriptor, self.running = socket.socket(type=socket.SOCK_DGRAM), descriptor, True
        self.udp.connect((LOOPBACK, port))
        self.start()

    def run(self):
        parser, descriptor = Parser(), self.descriptor()
        with self.udp, suppress(OSError):
            while self.running:
                for ready in select.select([self.udp, descriptor], [], [], 0.1)[0]:
                    if ready is self.udp:
                        os.write(descriptor, self.udp.recv(4096))
                    else:
                        for message in parser.feed(os.read(descriptor, 4096)):
                            self.udp.send(message.get_msgbuf())

    def close(self):
        self.running = False
        self.join(5)


def own_port(emulator):
    return emulator.endpoint.port


def serial_link(port, resources):
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    for descriptor in (ours, theirs):
        resources.callback(os.close, descriptor)
    resources.enter_context(closing(Bridge(port, lambda: ours)))
    return f"{os.ttyname(theirs)}:921600"


def tcp_link(port, resources):
    server = resources.enter_context(socket.create_server((LOOPBACK, 0)))
    resources.enter_context(
        closing(Bridge(port, lambda: resources.enter_context(server.accept()[0]).fileno()))
    )
    return f"tcp:{LOOPBACK}:{server.getsockname()[1]}"


def udpout_link(port, _):
    return f"udpout:{LOOPBACK}:{port}"


@pytest.mark.slow
@pytest.mark.parametrize("connect", [serial_link, tcp_link, udpout_link])
def test_px4_is_armed_and_flown_over_every_kind_of_link(connect):
    with ExitStack() as resources:
        emulator = resources.enter_context(EmulatorProcess(load_mission("px4", {"sim.camera.rate": 1})))
        link = connect(emulator.call(own_port), resources)
        settings = load_mission("px4", {"vehicle.link": link})
        vehicle = resources.enter_context(closing(Px4(settings, time.monotonic)))
        vehicle.open()
        samples, deadline = [], time.monotonic() + 10
        while not (samples and samples[-1].authority is Authority.OURS) and time.monotonic() < deadline:
            vehicle.send(ENGAGE)
            time.sleep(0.02)
            samples += vehicle.read().telemetry
        assert samples[-1].armed
        assert samples[-1].authority is Authority.OURS
        assert vehicle.parameters["COM_RC_OVERRIDE"] == 1


def test_silence_is_reported_with_the_link(monkeypatch):
    monkeypatch.setattr("alight.vehicles.mavlink.vehicle.HEARTBEAT_TIMEOUT", 0.05)
    link = f"udpin:{LOOPBACK}:{free_udp_port()}"
    assert_refused(link, f"no heartbeat from an autopilot on {link}")
