"""PX4, in Offboard mode."""

import math
from collections.abc import Mapping
from typing import ClassVar

from pymavlink.dialects.v20 import common as mavlink

from alight.messages import Capabilities, Command
from alight.vehicles.mavlink.vehicle import MavlinkVehicle, ParameterRule

OFFBOARD = 6
SETPOINTS_BEFORE_MODE = 10
TERMINATE, DISARM = 6, 7
STICKS_OVERRIDE_OFFBOARD = 0b10


class Px4(MavlinkVehicle):
    autopilot = mavlink.MAV_AUTOPILOT_PX4
    our_mode = OFFBOARD << 16
    mode_request = (OFFBOARD, 0)
    defaults: ClassVar[Mapping[str, float]] = {
        "MPC_XY_VEL_P_ACC": 1.8,
        "MPC_XY_VEL_D_ACC": 0.2,
        "MPC_XY_VEL_MAX": 12.0,
        "MPC_TILTMAX_AIR": 45.0,
        "MPC_Z_VEL_MAX_UP": 3.0,
        "MPC_Z_VEL_MAX_DN": 1.5,
        "LNDMC_XY_VEL_MAX": 1.5,
        "COM_OF_LOSS_T": 1.0,
        "COM_OBL_RC_ACT": 0,
        "COM_RC_OVERRIDE": 1,
    }
    rules = (
        ParameterRule(
            "COM_OBL_RC_ACT",
            lambda action: action not in (TERMINATE, DISARM),
            "failure",
            "the vehicle falls if setpoints stop; choose Position, Hold, Return or Land",
        ),
        ParameterRule(
            "COM_OF_LOSS_T",
            lambda timeout: timeout <= 1,
            "warning",
            "the last velocity is flown for this many seconds if setpoints stop; set 1 or less",
        ),
        ParameterRule(
            "COM_RC_OVERRIDE",
            lambda bits: bool(int(bits) & STICKS_OVERRIDE_OFFBOARD),
            "warning",
            "only the mode switch takes over from Offboard; set 3 so that the sticks do too",
        ),
    )
    _setpoints_sent = 0

    def describe(self, parameters: Mapping[str, float]) -> Capabilities:
        return Capabilities(
            max_speed=parameters["MPC_XY_VEL_MAX"],
            max_tilt=math.radians(parameters["MPC_TILTMAX_AIR"]),
            max_climb=parameters["MPC_Z_VEL_MAX_UP"],
            max_descent=parameters["MPC_Z_VEL_MAX_DN"],
            velocity_gain=parameters["MPC_XY_VEL_P_ACC"],
            velocity_damping=parameters["MPC_XY_VEL_D_ACC"],
            land_detector_speed=parameters["LNDMC_XY_VEL_MAX"],
            tilt_lag=0.17,
            climb_lag=0.27,
            command_delay=0.05,
        )

    def engage(self, command: Command) -> bool:
        """PX4 refuses Offboard until setpoints are already streaming."""
        self.send_setpoint(command)
        self._setpoints_sent += 1
        return self._setpoints_sent > SETPOINTS_BEFORE_MODE and self.enter_mode_and_arm()
