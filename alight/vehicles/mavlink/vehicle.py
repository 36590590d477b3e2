"""What the PX4 and ArduPilot adapters share."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from pymavlink.dialects.v20 import common as mavlink

from alight.configs.fields import Section, setting
from alight.configs.settings import Settings
from alight.errors import FlightError
from alight.frames import ZERO, Vec3
from alight.messages import Capabilities, Command, Readings, Request
from alight.vehicles.mavlink.address import parse_address
from alight.vehicles.mavlink.authority import ModeWatch
from alight.vehicles.mavlink.link import Link
from alight.vehicles.mavlink.ned import swap_world
from alight.vehicles.mavlink.reports import Reports
from alight.vehicles.mavlink.streams import Streams
from alight.vehicles.mavlink.transport import open_transport
from alight.vehicles.options import read_options
from alight.vehicles.vehicle import Clock, Finding, Vehicle

HEARTBEAT_TIMEOUT = 5.0
VELOCITY_ACCELERATION_AND_YAW_RATE = 0b0100_0000_0111
"""A set bit means: ignore this field."""
FORCE = 21196
ARMING_RETRY_PERIOD = 0.5
LAND_DETECTOR_DESCENT = 0.7
"""Older PX4 releases notice a landing only while they are told to descend at 0.63 m/s or more."""
NOTICEABLE_SILENCE = 0.4
FRESH_HEARTBEAT = 0.1
MULTIROTORS = (
    mavlink.MAV_TYPE_QUADROTOR,
    mavlink.MAV_TYPE_COAXIAL,
    mavlink.MAV_TYPE_HEXAROTOR,
    mavlink.MAV_TYPE_OCTOROTOR,
    mavlink.MAV_TYPE_TRICOPTER,
    mavlink.MAV_TYPE_DODECAROTOR,
    mavlink.MAV_TYPE_DECAROTOR,
)
AUTOPILOT_KINDS = {mavlink.MAV_AUTOPILOT_PX4: "px4", mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA: "ardupilot"}


class MavlinkOptions(Section):
    system_id: int | None = setting(None, "", "Which aircraft, if several share the link.", ge=1, le=255)


@dataclass(frozen=True, slots=True)
class ParameterRule:
    name: str
    is_fine: Callable[[float], bool]
    level: Literal["warning", "failure"]
    otherwise: str

    def judge(self, value: float) -> Finding:
        if self.is_fine(value):
            return Finding(self.name, "ok", f"{value:g}")
        return Finding(self.name, self.level, f"{value:g}: {self.otherwise}")


class MavlinkVehicle(Vehicle):
    autopilot: ClassVar[int]
    our_mode: ClassVar[int]
    """The `custom_mode` in which it flies our setpoints."""
    mode_request: ClassVar[tuple[int, ...]]
    """The same mode, as DO_SET_MODE wants it."""
    defaults: ClassVar[Mapping[str, float]]
    """The parameters that matter to us, with the values assumed where one cannot be read."""
    rules: ClassVar[tuple[ParameterRule, ...]]

    def __init__(self, settings: Settings, clock: Clock) -> None:
        super().__init__(settings, clock)
        self._address = parse_address(settings.vehicle.link)
        self._system = read_options(MavlinkOptions, settings).system_id
        self.parameters: dict[str, float] = {}
        self.assumed = dict(self.defaults)
        self.capabilities = self.describe(self.assumed)
        self.modes = ModeWatch(self.our_mode)
        self._setpoint_at = -math.inf
        self._opened = False

    @abstractmethod
    def describe(self, parameters: Mapping[str, float]) -> Capabilities: ...

    @abstractmethod
    def engage(self, command: Command) -> bool:
        """Takes the next step toward flying our setpoints, and tells whether the vehicle now does."""

    def open(self) -> None:
        try:
            transport = open_transport(self._address)
        except (OSError, ValueError) as error:
            raise FlightError(f"cannot open {self.settings.vehicle.link}: {error}") from error
        self.link = Link(transport, self.clock, self._system, lambda *heard: self.reports.take(*heard))
        self.reports = Reports(self.modes, self.link.sync, self.settings.rangefinders)
        self.link.start()
        self._opened = True
        self._identify()
        self._streams = Streams(self.link, self.reports, ranges=bool(self.settings.rangefinders))
        bytewise = self.autopilot == mavlink.MAV_AUTOPILOT_PX4
        self.parameters = self.link.read_parameters(self.defaults, bytewise=bytewise)
        usable = {name: value for name, value in self.parameters.items() if value > 0}
        self.assumed |= usable
        self.capabilities = self.describe(self.assumed)

    def _identify(self) -> None:
        link = self.settings.vehicle.link
        self.link.wait(lambda: self.link.heartbeat is not None, HEARTBEAT_TIMEOUT)
        if self.link.heartbeat is None:
            whom = "an autopilot" if self._system is None else f"system {self._system}"
            raise FlightError(f"no heartbeat from {whom} on {link} within {HEARTBEAT_TIMEOUT:g} s")
        if self.link.heartbeat.autopilot != self.autopilot:
            found = AUTOPILOT_KINDS.get(self.link.heartbeat.autopilot, "neither px4 nor ardupilot")
            raise FlightError(
                f"vehicle.kind is {self.settings.vehicle.kind}, but the autopilot on {link} is {found}"
            )
        if self.link.heartbeat.type not in MULTIROTORS:
            raise FlightError(
                f"the vehicle on {link} is not a multirotor (MAV_TYPE {self.link.heartbeat.type})"
            )

    def read(self) -> Readings:
        return self.reports.drain()

    def send(self, command: Command) -> None:
        if self.modes.taken or self.modes.disarmed_since_asked:
            return
        if not self.reports.engaged:
            if command.request is Request.ENGAGE:
                self.modes.asked = True
                self.reports.engaged = self.engage(command)
        elif self._may_resume():
            self.send_setpoint(command)
            if command.request is Request.DISARM:
                self.link.ask(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 0)
            elif command.request is Request.STOP_MOTORS:
                self.link.ask(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 0, FORCE, retry_period=0)

    def _may_resume(self) -> bool:
        """After a silence, setpoints could pull the vehicle out of a failsafe not yet heard of."""
        now = self.clock()
        return now - self._setpoint_at < NOTICEABLE_SILENCE or now - self.modes.heard_at < FRESH_HEARTBEAT

    def send_setpoint(self, command: Command) -> None:
        now = self.clock()
        velocity, acceleration = self.motion(command, now - self._setpoint_at)
        self._setpoint_at = now
        self.link.send(
            mavlink.MAVLink_set_position_target_local_ned_message(
                round(now * 1e3) % 2**32,
                *self.link.target,
                mavlink.MAV_FRAME_LOCAL_NED,
                VELOCITY_ACCELERATION_AND_YAW_RATE,
                *ZERO,
                *swap_world(velocity),
                *swap_world(acceleration),
                0.0,
                -command.yaw_rate,
            )
        )

    def motion(self, command: Command, step: float) -> tuple[Vec3, Vec3]:
        """The velocity and acceleration to put on the wire, `step` seconds after the last setpoint."""
        velocity, climb_rate = command.velocity, command.climb_rate
        if velocity is None:
            # A bare tilt goes out with the present velocity, so that the vehicle's own loop adds nothing.
            estimate = self.reports.estimate
            velocity = estimate.velocity[:2] if estimate and command.acceleration else (0.0, 0.0)
        if command.request is Request.DISARM:
            climb_rate = min(climb_rate, -LAND_DETECTOR_DESCENT)
        return (*velocity, climb_rate), (*(command.acceleration or (0.0, 0.0)), 0.0)

    def enter_mode_and_arm(self) -> bool:
        if not self.modes.in_our_mode:
            self._request_mode()
        elif not self.modes.armed:
            self.link.ask(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 1, retry_period=ARMING_RETRY_PERIOD)
        return self.modes.in_our_mode and self.modes.armed

    def _request_mode(self) -> None:
        if self.link.was_accepted(mavlink.MAV_CMD_DO_SET_MODE):
            self.modes.grant(self.clock())
        else:
            custom = mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED
            self.link.ask(mavlink.MAV_CMD_DO_SET_MODE, custom, *self.mode_request)

    def inspect(self) -> list[Finding]:
        findings = list(self._streams.findings())
        if self.link.other_systems and self._system is None:
            systems = ", ".join(map(str, sorted({self.link.system or 0, *self.link.other_systems})))
            detail = f"systems {systems} share the link; name yours in vehicle.options.system_id"
            findings.append(Finding("vehicle", "failure", detail))
        if self.reports.ready_to_arm is False and not self.modes.armed:
            findings.append(Finding("arming", "warning", "the autopilot's own preflight checks are failing"))
        if unread := sorted(self.defaults.keys() - self.parameters.keys()):
            detail = f"could not be read, so their defaults are assumed: {', '.join(unread)}"
            findings.append(Finding("parameters", "warning", detail))
        return findings + [
            rule.judge(self.parameters[rule.name]) for rule in self.rules if rule.name in self.parameters
        ]

    def close(self) -> None:
        if self._opened:
            self._opened = False
            self.link.close()
