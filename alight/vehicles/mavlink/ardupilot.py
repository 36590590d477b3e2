"""ArduPilot Copter, in GUIDED mode."""

import math
from collections.abc import Mapping
from typing import ClassVar

from pymavlink.dialects.v20 import common as mavlink

from alight.messages import Capabilities, Command
from alight.vehicles.mavlink.vehicle import ARMING_RETRY_PERIOD, MavlinkVehicle, ParameterRule

GUIDED = 4
TAKEOFF_HEIGHT = 1.5
HANDOVER_HEIGHT = 0.4
NO_STABILISATION = 0b11_0000
ATTITUDE_LAG = 0.17
# The size of a typical change of acceleration, from which the jerk limit's share of the lag follows.
TYPICAL_CORRECTION = 0.5


class ArduPilot(MavlinkVehicle):
    autopilot = mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA
    our_mode = GUIDED
    mode_request = (GUIDED,)
    defaults: ClassVar[Mapping[str, float]] = {
        "WPNAV_SPEED": 1000.0,
        "WPNAV_SPEED_UP": 250.0,
        "WPNAV_SPEED_DN": 150.0,
        "WPNAV_ACCEL": 250.0,
        "WPNAV_ACCEL_Z": 100.0,
        "PSC_JERK_XY": 5.0,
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
            lambda bits: not int(bits) & NO_STABILISATION,
            "warning",
            "bits 4 and 5 turn off the position and velocity control that alight counts on",
        ),
    )
    _ground_level: float | None = None

    def describe(self, parameters: Mapping[str, float]) -> Capabilities:
        """GUIDED smooths our setpoints into a jerk-limited trajectory, which its position loop holds."""
        jerk = parameters["PSC_JERK_XY"]
        return Capabilities(
            max_speed=parameters["WPNAV_SPEED"] / 100,
            max_tilt=math.radians(parameters["ANGLE_MAX"] / 100),
            max_climb=parameters["WPNAV_SPEED_UP"] / 100,
            max_descent=parameters["WPNAV_SPEED_DN"] / 100,
            velocity_gain=jerk / (parameters["WPNAV_ACCEL"] / 100),
            # Its land detector watches acceleration, not speed.
            land_detector_speed=parameters["WPNAV_SPEED"] / 100,
            tilt_lag=ATTITUDE_LAG + TYPICAL_CORRECTION / jerk,
            climb_lag=0.25 + 0.25 / (parameters["WPNAV_ACCEL_Z"] / 100),
            command_delay=0.05,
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
