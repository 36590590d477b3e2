"""What the emulated PX4 and ArduPilot share: streams, commands, parameters, and automatic modes."""

import math
import struct
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from typing import ClassVar

from pymavlink.dialects.v20 import common as mavlink

from alight.configs.mission import Mission
from alight.errors import InputError
from alight.frames import ZERO, horizontal
from alight.messages import Command, Telemetry
from alight.perception.camera import Image
from alight.sim.emulators.emulator import Emulator, Every, Reach
from alight.sim.emulators.mavlink import reports
from alight.sim.emulators.mavlink.endpoint import Endpoint
from alight.sim.emulators.mavlink.steering import LANDING_DESCENT, Target, stopping_point, toward
from alight.sim.emulators.ports import LOOPBACK, ON_THIS_MACHINE, free_udp_port, loopback_port
from alight.sim.emulators.video import MjpegServer, RtpSender
from alight.vehicles.mavlink.address import parse_address
from alight.vehicles.mavlink.transport import Message

FORCE = 21196
CUSTOMARY_VIDEO_PORT = 8080
SPOOL_UP = 1.0
IDLE_BEFORE_DISARM = 10.0
HOME_REACHED = 0.5
RANGES = mavlink.MAVLINK_MSG_ID_DISTANCE_SENSOR
ACCEPTED, FAILED = mavlink.MAV_RESULT_ACCEPTED, mavlink.MAV_RESULT_FAILED


class MavlinkEmulator(Emulator):
    autopilot: ClassVar[int]
    customary_ports: ClassVar[tuple[int, int]]
    """Its own, and the client's."""
    default_rates: ClassVar[Mapping[int, float]]
    default_parameters: ClassVar[Mapping[str, float]]
    refusal: ClassVar[int]
    lacks: frozenset[int]
    """Messages that this firmware neither sends nor answers."""
    mode: IntEnum

    def __init__(self, mission: Mission, seed: int, private: bool) -> None:
        super().__init__(mission, seed, private)
        own_port, client_port = (0, free_udp_port()) if private else self._ports(mission)
        self.endpoint = Endpoint(own_port, client_port, seed)
        link = f"udpin:{LOOPBACK}:{client_port}"
        self.video = _open_video(mission, private)
        self.reach = Reach(link, self.video.url)
        self.parameters = dict(self.default_parameters)
        self.streams = {message: Every(1 / rate) for message, rate in self.default_rates.items()}
        self.estimate: Telemetry = self.world.telemetry()
        self.home = self.goal = self.estimate.position
        self.target: Target | None = None
        self.target_at = self.armed_at = self.flying_at = -math.inf
        self.failsafe = False
        self._body_rates = ZERO

    def _ports(self, mission: Mission) -> tuple[int, int]:
        with suppress(InputError):
            address = parse_address(mission.vehicle.link)
            if address.kind == "udpin" and address.place in ON_THIS_MACHINE:
                own_port, client_port = self.customary_ports
                return own_port if address.number == client_port else 0, address.number
        return self.customary_ports

    @property
    @abstractmethod
    def landed(self) -> bool: ...

    @abstractmethod
    def obey(self, command: int, parameters: list[float]) -> int:
        """Carries out a command that has to do with modes, and returns its MAV_RESULT."""

    @abstractmethod
    def may_arm(self) -> bool: ...

    @abstractmethod
    def steer(self) -> Command:
        """What the present mode flies. Called at each step while armed."""

    @abstractmethod
    def take_over(self) -> None:
        """The pilot flips the mode switch."""

    def enter(self, mode: IntEnum) -> None:
        self.mode, self.goal, self.failsafe = mode, stopping_point(self.estimate), False

    def exchange(self) -> None:
        for message in self.endpoint.receive():
            self._take(message)
        self._report()
        if not self.world.armed:
            return
        self.world.send(self.steer())
        if not self.landed:
            self.flying_at = self.world.time
        elif self.world.time - max(self.flying_at, self.armed_at) > self.patience_on_ground():
            self.disarm()

    def patience_on_ground(self) -> float:
        return IDLE_BEFORE_DISARM

    @property
    def spooled_up(self) -> bool:
        return self.world.time - self.armed_at > SPOOL_UP

    def disarm(self) -> None:
        self.world.stop_motors()

    def descend(self) -> Command:
        return toward(self.goal, self.estimate, -LANDING_DESCENT)

    def go_home(self) -> Command:
        arrived = abs(horizontal(self.home) - horizontal(self.estimate.position)) < HOME_REACHED
        return toward(self.home, self.estimate, -LANDING_DESCENT if arrived or self.landed else 0.0)

    def follow(self, target: Target) -> None:
        self.target, self.target_at = target, self.world.time

    def _take(self, message: Message) -> None:
        match message.get_type():
            case "SET_POSITION_TARGET_LOCAL_NED" if target := Target.read(message):
                self.note_setpoint()
                self.follow(target)
            case "COMMAND_LONG":
                self._answer(message, [getattr(message, f"param{number}") for number in range(1, 8)])
            case "COMMAND_INT":
                first_four = [getattr(message, f"param{number}") for number in range(1, 5)]
                self._answer(message, [*first_four, message.x, message.y, message.z])
            case "TIMESYNC" if message.tc1 == 0 and message.id not in self.lacks:
                uptime = self.now() + reports.UPTIME_AT_START
                self.endpoint.send(mavlink.MAVLink_timesync_message(round(uptime * 1e9), message.ts1))
            case "PARAM_REQUEST_READ" if message.param_id in self.parameters:
                self._send_parameter(message.param_id)
            case "PARAM_REQUEST_LIST":
                for name in self.parameters:
                    self._send_parameter(name)

    def _answer(self, message: Message, parameters: list[float]) -> None:
        first, second = (round(value) if math.isfinite(value) else 0 for value in parameters[:2])
        known = (first in reports.REPORTS or first == RANGES) and first not in self.lacks
        match message.command:
            case mavlink.MAV_CMD_SET_MESSAGE_INTERVAL:
                result = self._set_interval(first, second) if known else FAILED
            case mavlink.MAV_CMD_REQUEST_MESSAGE:
                result = self._send_once(first) if known and first != RANGES else FAILED
            case mavlink.MAV_CMD_COMPONENT_ARM_DISARM:
                result = self._arm() if first else self._disarm_if_allowed(forced=second == FORCE)
            case _:
                result = self.obey(message.command, parameters)
        sender = (message.get_srcSystem(), message.get_srcComponent())
        self.endpoint.send(mavlink.MAVLink_command_ack_message(message.command, result, 0, 0, *sender))

    def _arm(self) -> int:
        if not self.world.armed:
            if not self.may_arm():
                return self.refusal
            self.world.arm()
            self.armed_at, self.home = self.world.time, self.estimate.position
        return ACCEPTED

    def _disarm_if_allowed(self, forced: bool) -> int:
        if self.world.armed:
            if not (forced or self.landed):
                return self.refusal
            self.disarm()
        return ACCEPTED

    def _set_interval(self, message: int, microseconds: int) -> int:
        self.streams.pop(message, None)
        if microseconds > 0:
            self.streams[message] = Every(microseconds / 1e6)
        elif microseconds == 0 and message in self.default_rates:
            self.streams[message] = Every(1 / self.default_rates[message])
        return ACCEPTED

    def _send_once(self, message: int) -> int:
        self.endpoint.send(reports.REPORTS[message](self._status()))
        return ACCEPTED

    def _send_parameter(self, name: str) -> None:
        value, kind = self.parameters[name], mavlink.MAV_PARAM_TYPE_REAL32
        if isinstance(value, int):
            kind = mavlink.MAV_PARAM_TYPE_INT32
            if self.autopilot == mavlink.MAV_AUTOPILOT_PX4:
                (value,) = struct.unpack("<f", struct.pack("<i", value))
        place = (len(self.parameters), list(self.parameters).index(name))
        self.endpoint.send(mavlink.MAVLink_param_value_message(name.encode(), value, kind, *place))

    def _status(self) -> reports.Status:
        return reports.Status(
            self.estimate,
            self._body_rates,
            self.autopilot,
            self.mode,
            self.world.armed,
            self.landed,
            self.failsafe,
        )

    def _report(self) -> None:
        readings = self.world.read()
        if RANGES in self.streams:
            for reading in readings.ranges:
                self.endpoint.send(
                    reports.distance_sensor(reading, self.mission.rangefinders[reading.sensor])
                )
        for sample in readings.telemetry:
            self._stream(sample)

    def _stream(self, sample: Telemetry) -> None:
        self._body_rates, self.estimate = reports.body_rates(self.estimate, sample), sample
        status = self._status()
        for message, report in reports.REPORTS.items():
            stream = self.streams.get(message)
            if stream and message not in self.lacks and stream.due(self.estimate.time):
                self.endpoint.send(report(status))

    def show(self, image: Image, exposed_at: float) -> None:
        if isinstance(self.video, RtpSender):
            self.video.send(image, exposed_at)
        else:
            self.video.show(image)

    def close(self) -> None:
        self.endpoint.close()
        self.video.close()


def _open_video(mission: Mission, private: bool) -> RtpSender | MjpegServer:
    """Motion JPEG opens in any browser. RTP carries time stamps, which a busy machine cannot spoil."""
    camera = mission.camera
    if port := free_udp_port() if private else loopback_port(camera.source, "rtp"):
        return RtpSender(camera.calibration.width, camera.calibration.height, port)
    return MjpegServer(loopback_port(camera.source, "http") or CUSTOMARY_VIDEO_PORT)
