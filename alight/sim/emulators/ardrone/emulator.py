"""Puts the AR.Drone's firmware on its three ports."""

from alight.configs.mission import Mission
from alight.perception.camera import Image
from alight.sim.delay import ROUNDING
from alight.sim.emulators.ardrone import wire
from alight.sim.emulators.ardrone.firmware import Firmware, factory_limits
from alight.sim.emulators.emulator import Reach
from alight.sim.emulators.parrot import ParrotEmulator, view_ahead
from alight.sim.emulators.ports import LOOPBACK, Address, datagrams, udp_socket
from alight.sim.emulators.video import H264Encoder, TcpBroadcast
from alight.vehicles.ardrone.vehicle import ArDroneOptions
from alight.vehicles.parrot.piloting import Report

BOOTED_FOR = 2030.0
"""Seconds on the vehicle's clock at the start, so that it wraps during every flight."""


class ArDroneEmulator(ParrotEmulator):
    def __init__(self, mission: Mission, seed: int, private: bool) -> None:
        super().__init__(mission, seed, private, "ardrone", factory_limits())
        customary = ArDroneOptions()
        self._commands = udp_socket(0 if private else customary.command_port)
        self._navdata = udp_socket(0 if private else customary.navdata_port)
        self._video = TcpBroadcast(0 if private else customary.video_port)
        ports = {
            "command_port": self._commands.getsockname()[1],
            "navdata_port": self._navdata.getsockname()[1],
            "video_port": self._video.port,
        }
        self.reach = Reach(LOOPBACK, options=ports)
        self.firmware = Firmware(self.flight)
        self._encoder = H264Encoder(*self.picture_size)
        self._client: Address | None = None
        self._sequence = self._frame_number = 0
        self._navdata_due = 0.0
        self._estimate_period = 1 / self.mission.sim.telemetry.rate

    def exchange(self) -> None:
        now = self.world.time
        for datagram, _ in datagrams(self._commands):
            if self.firmware.receive(datagram, now):
                self.note_setpoint()
        self.firmware.watch_link(now)
        for _, sender in datagrams(self._navdata):
            self._client, self._sequence = sender, 0
        for report in self.flight.step():
            if self._client:
                self._send_navdata(self._client, report)

    def show(self, image: Image, exposed_at: float) -> None:
        payload, is_key = self._encoder.encode(
            image if self.firmware.shows_bottom_camera else view_ahead(image)
        )
        self._frame_number += 1
        self._video.send(wire.pave_packet(payload, is_key, self._frame_number, self.picture_size, exposed_at))

    def close(self) -> None:
        for endpoint in (self._commands, self._navdata, self._video):
            endpoint.close()

    def _send_navdata(self, client: Address, report: Report) -> None:
        """Navdata outruns the simulator, so each estimate serves for the packets due until the next."""
        firmware = self.firmware
        self._navdata_due = max(self._navdata_due, report.time)
        while self._navdata_due < report.time + self._estimate_period - ROUNDING:
            self._sequence += 1
            stamp = BOOTED_FOR + self._navdata_due
            packet = wire.navdata_packet(
                firmware.state, self._sequence, firmware.navdata_options, report, stamp
            )
            self._navdata.sendto(packet, client)
            self._navdata_due += firmware.navdata_period
