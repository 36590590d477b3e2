"""ArduPilot Copter's GUIDED mode, take-off rule and land detector."""

import math
from collections.abc import Mapping
from enum import IntEnum
from typing import ClassVar

from pymavlink.dialects.v20 import common as mavlink

from alight.configs.gains import PidGains
from alight.configs.mission import Mission
from alight.frames import ZERO, Vec3, horizontal, lerp, norm, scale, shorten, subtract
from alight.messages import Command, Telemetry
from alight.sim.emulators.mavlink.autopilot import ACCEPTED, FAILED, MavlinkEmulator
from alight.sim.emulators.mavlink.steering import Target, or_zero, toward
from alight.sim.inner_loop import AttitudeAirframe, VelocityGains
from alight.vehicles.mavlink.ardupilot import climb_jerk

POSITION_GAIN = 1.0
VELOCITY_GAINS = VelocityGains(PidGains(p=2.0, i=1.0, d=0.25), PidGains(p=5.0, i=2.0, d=0.0))
NO_POSITION_HOLD = 16
LONGEST_LEASH = 2.0
IDLE_EFFORT = 0.3
STILL_ACCELERATION = 1.0
STILL_CLIMB = 1.0
STILL_FOR = 1.0
ACCELERATION_LAG = 1 / math.tau
STOP = Target((math.nan,) * 3, ZERO, ZERO, math.nan, 0.0, follows_heading=False)


class Mode(IntEnum):
    GUIDED = 4
    LOITER = 5
    RTL = 6
    LAND = 9


class Trajectory:
    """GUIDED bends a jerk-limited path toward each setpoint, and holds the vehicle to that path."""

    def __init__(
        self, position: complex, velocity: complex, greatest_acceleration: float, jerk: float
    ) -> None:
        self.position, self.velocity, self.acceleration = position, velocity, 0j
        self._greatest_acceleration, self._jerk = greatest_acceleration, jerk

    def advance(self, velocity: complex, feed_forward: complex, actual: complex, step: float) -> complex:
        """Returns the velocity that the position loop asks for."""
        gain = self._jerk / self._greatest_acceleration
        wanted = shorten(gain * (velocity - self.velocity), self._greatest_acceleration) + feed_forward
        self.acceleration += shorten(wanted - self.acceleration, self._jerk * step)
        self.velocity += self.acceleration * step
        self.position = actual + shorten(self.position + self.velocity * step - actual, LONGEST_LEASH)
        return self.velocity + POSITION_GAIN * (self.position - actual)


class LandDetector:
    """Throttle at its lower limit and no acceleration, for a second. The deck's speed does not matter."""

    def __init__(self) -> None:
        self.landed = True
        self._acceleration: Vec3 = ZERO
        self._last: Telemetry | None = None
        self._moving_at = 0.0

    def update(self, now: Telemetry, effort: float) -> None:
        last, self._last = self._last, now
        if last is None or (step := now.time - last.time) <= 0:
            return
        change = scale(subtract(now.velocity, last.velocity), 1 / step)
        self._acceleration = lerp(self._acceleration, change, min(step / ACCELERATION_LAG, 1.0))
        still = norm(self._acceleration) < STILL_ACCELERATION and abs(now.velocity[2]) < STILL_CLIMB
        if effort > IDLE_EFFORT or not (still or self.landed):
            self._moving_at, self.landed = now.time, False
        elif now.time - self._moving_at > STILL_FOR:
            self.landed = True


class ArduPilotEmulator(MavlinkEmulator):
    autopilot = mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA
    customary_ports = (0, 14550)
    default_rates: ClassVar[Mapping[int, float]] = {mavlink.MAVLINK_MSG_ID_HEARTBEAT: 1}
    # ArduPilot's defaults, but for WPNAV_ACCEL_Z and the two jerk limits, raised as a turning deck needs.
    default_parameters: ClassVar[Mapping[str, float]] = {
        "WPNAV_SPEED": 1000.0,
        "WPNAV_SPEED_UP": 250.0,
        "WPNAV_SPEED_DN": 150.0,
        "WPNAV_ACCEL": 250.0,
        "WPNAV_ACCEL_Z": 250.0,
        "PSC_VELXY_P": VELOCITY_GAINS.horizontal.p,
        "PSC_JERK_XY": 20.0,
        "PSC_JERK_Z": 50.0,
        "ANGLE_MAX": 3000,
        "GUID_TIMEOUT": 3.0,
        "GUID_OPTIONS": 0,
    }
    refusal = FAILED
    lacks = frozenset({mavlink.MAVLINK_MSG_ID_ODOMETRY, mavlink.MAVLINK_MSG_ID_HIGHRES_IMU})

    def __init__(self, mission: Mission, seed: int, private: bool) -> None:
        super().__init__(mission, seed, private)
        self.mode = Mode.LOITER
        assert isinstance(self.world.airframe, AttitudeAirframe)
        self.world.airframe.velocity_gains = VELOCITY_GAINS
        self._detector = LandDetector()
        self._taking_off = False
        self._paths: tuple[Trajectory, Trajectory] | None = None
        self._steered_at = 0.0
        self._resets = 0

    @property
    def landed(self) -> bool:
        return not self.world.armed or self._detector.landed

    def may_arm(self) -> bool:
        return self.mode in (Mode.GUIDED, Mode.LOITER)

    def obey(self, command: int, parameters: list[float]) -> int:
        match command:
            case mavlink.MAV_CMD_DO_SET_MODE if parameters[1] in list(Mode):
                self.enter(Mode(int(parameters[1])))
            case mavlink.MAV_CMD_NAV_TAKEOFF if self._may_take_off() and 0 < parameters[6] < math.inf:
                self._taking_off, self.target = True, None
                self.goal = (*self.estimate.position[:2], self.home[2] + parameters[6])
            case mavlink.MAV_CMD_NAV_LAND:
                self.enter(Mode.LAND)
            case mavlink.MAV_CMD_NAV_RETURN_TO_LAUNCH:
                self.enter(Mode.RTL)
            case mavlink.MAV_CMD_DO_SET_MODE | mavlink.MAV_CMD_NAV_TAKEOFF:
                return FAILED
            case _:
                return mavlink.MAV_RESULT_UNSUPPORTED
        return ACCEPTED

    def _may_take_off(self) -> bool:
        return self.mode is Mode.GUIDED and self.world.armed and self.landed

    def enter(self, mode: IntEnum) -> None:
        if mode is not self.mode:
            super().enter(mode)
            self._taking_off, self.target, self._paths = False, None, None

    def take_over(self) -> None:
        self.enter(Mode.LOITER)

    def follow(self, target: Target) -> None:
        parts = (target.position, target.velocity, target.acceleration)
        if self.mode is Mode.GUIDED and all(len(set(map(math.isfinite, part))) == 1 for part in parts):
            super().follow(target)
            self._taking_off = False

    def steer(self) -> Command:
        step, self._steered_at = self.world.time - self._steered_at, self.world.time
        self._detector.update(self.estimate, self.world.airframe.effort)
        if self.landed and not (self._taking_off and self.spooled_up):
            self._paths = None
            return Command(climb_rate=-1.0)
        match self.mode:
            case Mode.GUIDED if self.target:
                fresh = self.world.time - self.target_at < self.parameters["GUID_TIMEOUT"]
                return self._smoothed(self.target if fresh else STOP, step)
            case Mode.LAND:
                return self.descend()
            case Mode.RTL:
                return self.go_home()
        return toward(self.goal, self.estimate)

    def _smoothed(self, target: Target, step: float) -> Command:
        command, lift = target.command(self.estimate), or_zero(-target.acceleration[2])
        position, velocity, parameters = self.estimate.position, self.estimate.velocity, self.parameters
        if self._paths is None or self._resets != self.estimate.reset_count:
            self._resets = self.estimate.reset_count
            limits = (parameters["WPNAV_ACCEL"] / 100, parameters["PSC_JERK_XY"])
            self._paths = (
                Trajectory(horizontal(position), horizontal(velocity), *limits),
                Trajectory(
                    position[2], velocity[2], parameters["WPNAV_ACCEL_Z"] / 100, climb_jerk(parameters)
                ),
            )
        level, vertical = self._paths
        wanted, feed_forward = (complex(*part or (0, 0)) for part in (command.velocity, command.acceleration))
        if int(parameters["GUID_OPTIONS"]) & NO_POSITION_HOLD:
            level.position = horizontal(position)
        across = level.advance(wanted, feed_forward, horizontal(position), step)
        climb = vertical.advance(command.climb_rate, lift, position[2], step).real
        # The simulated inner loop has no vertical feed-forward, and differentiates speed rather than error.
        climb += vertical.acceleration.real / VELOCITY_GAINS.vertical.p
        lean = level.acceleration * (1 + VELOCITY_GAINS.horizontal.d)
        return Command((across.real, across.imag), (lean.real, lean.imag), climb, command.yaw_rate)

    def patience_on_ground(self) -> float:
        return 0.0 if self.mode in (Mode.LAND, Mode.RTL) else super().patience_on_ground()

    def disarm(self) -> None:
        super().disarm()
        self._detector, self._taking_off, self.target = LandDetector(), False, None
