"""ArduPilot Copter, in GUIDED mode."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from pymavlink.dialects.v20 import common as mavlink

from alight.frames import Vec3, horizontal, shorten, spatial
from alight.messages import Capabilities, Command
from alight.vehicles.mavlink.vehicle import (
    ARMING_RETRY_PERIOD,
    NOTICEABLE_SILENCE,
    MavlinkVehicle,
    ParameterRule,
)

GUIDED = 4
TAKEOFF_HEIGHT = 1.5
HANDOVER_HEIGHT = 0.4
NO_VELOCITY_CONTROL = 32
TOO_GENTLE = "fit only for a deck that keeps its course and speed"
DESCENT_PER_JERK = 0.1
"""With the stock jerk limit a flare comes too late, so it descends no faster than it may touch down."""
GAIN_OVER_ITS_OWN = 1.5
"""Keeps the profile near the vehicle's real velocity, so that its position loop has less to ring with."""
JERK_PER_ACCELERATION = 25.0
"""The most that ArduPilot allows with its default 20 Hz filter on vertical acceleration."""
CLIMB_GAIN = 6.0
MOST_ACCELERATION = 8.0
BARE_STOP = Command(velocity=(0.0, 0.0))


def climb_jerk(parameters: Mapping[str, float]) -> float:
    return min(parameters["PSC_JERK_Z"], JERK_PER_ACCELERATION * parameters["WPNAV_ACCEL_Z"] / 100)


@dataclass(slots=True)
class Profile:
    """A velocity whose jerk is limited.

    GUIDED smooths whatever it is sent, by default too gently for a flare, and with a lag that depends on
    its tuning. A profile that is already within its jerk limit goes through unchanged.
    """

    velocity: complex
    gain: float
    jerk: float
    acceleration: complex = 0j

    def advance(self, velocity: complex, feed_forward: complex, step: float) -> None:
        error = velocity - self.velocity
        correction = shorten(self.gain * error, min(math.sqrt(self.jerk * abs(error)), MOST_ACCELERATION))
        self.acceleration += shorten(feed_forward + correction - self.acceleration, self.jerk * step)
        self.velocity += self.acceleration * step


class ArduPilot(MavlinkVehicle):
    autopilot = mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA
    our_mode = GUIDED
    mode_request = (GUIDED,)
    defaults: ClassVar[Mapping[str, float]] = {
        "WPNAV_SPEED": 1000.0,
        "WPNAV_SPEED_UP": 250.0,
        "WPNAV_SPEED_DN": 150.0,
        "WPNAV_ACCEL_Z": 100.0,
        "PSC_VELXY_P": 2.0,
        "PSC_JERK_XY": 5.0,
        "PSC_JERK_Z": 5.0,
        "ANGLE_MAX": 3000.0,
        "GUID_TIMEOUT": 3.0,
        "GUID_OPTIONS": 0,
    }
    rules = (
        ParameterRule(
            "GUID_TIMEOUT",
            lambda timeout: timeout <= 1,
            "warning",
            "the last velocity is flown for this many seconds if setpoints stop; set 1 or less",
        ),
        ParameterRule(
            "GUID_OPTIONS",
            lambda bits: not int(bits) & NO_VELOCITY_CONTROL,
            "failure",
            "bit 5 turns off velocity control, so the vehicle would not stop if setpoints did",
        ),
        ParameterRule("PSC_JERK_XY", lambda jerk: jerk >= 20, "warning", f"{TOO_GENTLE}; set 20"),
        ParameterRule("PSC_JERK_Z", lambda jerk: jerk >= 50, "warning", f"{TOO_GENTLE}; set 50"),
        ParameterRule("WPNAV_ACCEL_Z", lambda limit: limit >= 200, "warning", "it caps PSC_JERK_Z; set 250"),
    )
    _ground_level: float | None = None
    _stopping = False

    def describe(self, parameters: Mapping[str, float]) -> Capabilities:
        return Capabilities(
            max_speed=parameters["WPNAV_SPEED"] / 100,
            max_tilt=math.radians(parameters["ANGLE_MAX"] / 100),
            max_climb=parameters["WPNAV_SPEED_UP"] / 100,
            max_descent=min(parameters["WPNAV_SPEED_DN"] / 100, climb_jerk(parameters) * DESCENT_PER_JERK),
            velocity_gain=GAIN_OVER_ITS_OWN * parameters["PSC_VELXY_P"],
            # Its land detector watches acceleration, not speed.
            land_detector_speed=parameters["WPNAV_SPEED"] / 100,
            # A jerk limit adds the time that a typical change of acceleration takes.
            tilt_lag=0.11 + 1.2 / parameters["PSC_JERK_XY"],
            climb_lag=0.22 + 1 / climb_jerk(parameters),
            stopping_time=Capabilities().stopping_time + math.sqrt(0.4 / climb_jerk(parameters)),
            command_delay=0.05,
        )

    def motion(self, command: Command, step: float) -> tuple[Vec3, Vec3]:
        """A bare stop may be the last setpoint, which is flown on for seconds, so it goes out whole."""
        was_stopping, self._stopping = self._stopping, command == BARE_STOP
        velocity, acceleration = super().motion(command, step)
        if self._stopping:
            return velocity, acceleration
        if (was_stopping or step > NOTICEABLE_SILENCE) and self.reports.estimate:
            step, now, assumed = 0.0, self.reports.estimate.velocity, self.assumed
            self._level = Profile(
                horizontal(now), GAIN_OVER_ITS_OWN * assumed["PSC_VELXY_P"], assumed["PSC_JERK_XY"]
            )
            self._vertical = Profile(now[2], CLIMB_GAIN, climb_jerk(assumed))
        self._level.advance(horizontal(velocity), horizontal(acceleration), step)
        self._vertical.advance(velocity[2], 0j, step)
        return (
            spatial(self._level.velocity, self._vertical.velocity.real),
            spatial(self._level.acceleration, self._vertical.acceleration.real),
        )

    def engage(self, command: Command) -> bool:
        """On the ground a setpoint does nothing but cancel the take-off, so none is sent until it is up."""
        estimate = self.reports.estimate
        if estimate is None or not self.enter_mode_and_arm():
            return False
        if self._ground_level is None:
            if not self.reports.landed:
                return True
            self._ground_level = estimate.position[2]
        if self.reports.landed and not self.link.was_accepted(mavlink.MAV_CMD_NAV_TAKEOFF):
            unused = (0.0,) * 6
            self.link.ask(
                mavlink.MAV_CMD_NAV_TAKEOFF, *unused, TAKEOFF_HEIGHT, retry_period=ARMING_RETRY_PERIOD
            )
        return not self.reports.landed and estimate.position[2] - self._ground_level > HANDOVER_HEIGHT
