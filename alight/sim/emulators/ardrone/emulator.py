"""Puts the AR.Drone's firmware on its three ports."""

from alight.configs.mission import Mission
from alight.sim.emulators.ardrone import wire
from alight.sim.emulators.ardrone.firmware import Firmware, factory_limits
from alight.sim.emulators.emulator import Reach
from alight.sim.emulators.parrot import ParrotEmulator, ParrotFlight, view_ahead
from alight.sim.emulators.ports import LOOPBACK, Address, datagrams, udp_socket
from alight.sim.emulators.video import H264Encoder, TcpBroadcast
from alight.vehicles.ardrone.vehicle import ArDroneOptions
from alight.vehicles.cameras.newest import Image

BOOTED_FOR = 2030.0
"""Seconds on the vehicle's clock at the start, so that it wraps during every flight."""
LONGEST_BURST = 0.05


class ArDroneEmulator(ParrotEmulator):
    def __init__(self, mission: Mission, seed: int, private: bool) -> None:
        super().__init__(mission, seed, private)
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
        self.flight = ParrotFlight(self.world, factory_limits(), mission)
        self.firmware = Firmware(self.flight)
        self._size = (mission.camera.calibration.width, mission.camera.calibration.height)
        self._encoder = H264Encoder(*self._size)
        self._client: Address | None = None
        self._sequence = self._frame_number = 0
        self._navdata_due = 0.0

    def exchange(self) -> None:
        now = self.world.time
        for datagram, _ in datagrams(self._commands):
            if self.firmware.receive(datagram, now):
                self.note_setpoint()
        self.firmware.watch_link(now)
        self.flight.step()
        for _, sender in datagrams(self._navdata):
            self._client, self._sequence = sender, 0
        if self._client:
            self._send_navdata(self._client, now)

    def show(self, image: Image) -> None:
        payload, is_key = self._encoder.encode(
            image if self.firmware.shows_bottom_camera else view_ahead(image)
        )
        self._frame_number += 1
        self._video.send(wire.pave_packet(payload, is_key, self._frame_number, self._size, self.world.time))

    def close(self) -> None:
        for endpoint in (self._commands, self._navdata, self._video):
            endpoint.close()

    def _send_navdata(self, client: Address, now: float) -> None:
        firmware, report = self.firmware, self.flight.report()
        self._navdata_due = max(self._navdata_due, now - LONGEST_BURST)
        while self._navdata_due <= now:
            self._sequence += 1
            stamp = BOOTED_FOR + self._navdata_due
            packet = wire.navdata_packet(
                firmware.state, self._sequence, firmware.navdata_options, report, stamp
            )
            self._navdata.sendto(packet, client)
            self._navdata_due += firmware.navdata_period
