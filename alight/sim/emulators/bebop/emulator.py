"""Accepts one controller at a time, and connects it to the Bebop's firmware and video."""

import json
import socket
from contextlib import suppress

from alight.configs.mission import Mission
from alight.perception.camera import Image
from alight.sim.emulators.bebop.catalogue import Message, unpack
from alight.sim.emulators.bebop.firmware import Firmware, factory_limits
from alight.sim.emulators.bebop.session import Session
from alight.sim.emulators.emulator import Every, Reach
from alight.sim.emulators.parrot import ParrotEmulator, view_ahead
from alight.sim.emulators.ports import LOOPBACK, datagrams, free_udp_port, tcp_server, udp_socket
from alight.sim.emulators.video import RtpSender
from alight.vehicles.bebop.vehicle import BebopOptions
from alight.vehicles.parrot.piloting import HOVER

TELEMETRY_PERIOD = 0.2
LARGEST_REQUEST = 4096
ACCEPTED, REFUSED = 0, -1
PORTS = range(1, 65_536)


class BebopEmulator(ParrotEmulator):
    def __init__(self, mission: Mission, seed: int, private: bool) -> None:
        super().__init__(mission, seed, private, "bebop", factory_limits())
        self._door = tcp_server(0 if private else BebopOptions().handshake_port)
        self._commands = udp_socket()
        ports = {"handshake_port": self._door.getsockname()[1]}
        if private:
            ports |= {"telemetry_port": free_udp_port(), "video_port": free_udp_port()}
        self.reach = Reach(LOOPBACK, options=ports)
        self.firmware = Firmware(self.flight, self.mission.sim.camera.levelled)
        self._caller: socket.socket | None = None
        self._session: Session | None = None
        self._video: RtpSender | None = None
        self._telemetry = Every(TELEMETRY_PERIOD)

    def exchange(self) -> None:
        now = self.world.time
        self._answer_door(now)
        for datagram, _ in datagrams(self._commands):
            for payload in self._session.commands_in(datagram, now) if self._session else ():
                self._obey(payload)
        self.flight.step()
        self.firmware.announce_changes(now)
        if self._session and self._session.is_lost(now):
            self._hang_up()
        if self._session:
            self._session.tend(self.firmware.events, now)
            if self._telemetry.due(now):
                self._session.send_telemetry(self.firmware.telemetry())

    def show(self, image: Image, exposed_at: float) -> None:
        if self._video and self.firmware.streaming:
            self._video.send(image if self.firmware.looks_down else view_ahead(image), exposed_at)

    def close(self) -> None:
        self._hang_up()
        for endpoint in filter(None, (self._door, self._commands, self._caller)):
            endpoint.close()

    def _obey(self, payload: bytes) -> None:
        if command := unpack(payload):
            self.firmware.obey(*command)
            if command[0] is Message.STICKS:
                self.note_setpoint()

    def _answer_door(self, now: float) -> None:
        with suppress(BlockingIOError):
            caller, _ = self._door.accept()
            caller.setblocking(False)
            if self._caller:
                self._caller.close()
            self._caller = caller
        if self._caller is None:
            return
        with suppress(ConnectionError):
            try:
                request = self._caller.recv(LARGEST_REQUEST)
            except BlockingIOError:
                return
            reply = {"status": self._admit(request, now), "c2d_port": self._commands.getsockname()[1]}
            self._caller.send(json.dumps(reply).encode() + b"\0")
        self._caller.close()
        self._caller = None

    def _admit(self, request: bytes, now: float) -> int:
        try:
            fields = json.loads(request)
            ports = [int(fields[name]) for name in ("d2c_port", "arstream2_client_stream_port")]
        except (ValueError, LookupError, TypeError, OverflowError):
            return REFUSED
        if self._session or not all(port in PORTS for port in ports):
            return REFUSED
        self.firmware.events.clear()
        self._session = Session(self._commands, (LOOPBACK, ports[0]), now)
        self._video = RtpSender(*self.picture_size, ports[1])
        return ACCEPTED

    def _hang_up(self) -> None:
        if self._video:
            self._video.close()
        self._session = self._video = None
        self.firmware.streaming, self.flight.sticks = False, HOVER
