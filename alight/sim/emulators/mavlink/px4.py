"""PX4's mode rules, offboard timeout and auto-disarm."""

import math
from collections.abc import Mapping
from enum import IntEnum
from typing import ClassVar

from pymavlink.dialects.v20 import common as mavlink

from alight.configs.mission import Mission
from alight.frames import add
from alight.messages import Command
from alight.sim.emulators.mavlink.autopilot import ACCEPTED, MavlinkEmulator
from alight.sim.emulators.mavlink.reports import HOME_ALTITUDE
from alight.sim.emulators.mavlink.steering import toward

AUTO = 4 << 16


class Mode(IntEnum):
    POSITION = 3 << 16
    TAKEOFF = AUTO | 2 << 24
    HOLD = AUTO | 3 << 24
    RETURN = AUTO | 5 << 24
    LAND = AUTO | 6 << 24
    OFFBOARD = 6 << 16


class Px4Emulator(MavlinkEmulator):
    autopilot = mavlink.MAV_AUTOPILOT_PX4
    customary_ports = (14580, 14540)
    # Those of a "normal" link, which is far too slow to land with until it is asked for more.
    default_rates: ClassVar[Mapping[int, float]] = {
        mavlink.MAVLINK_MSG_ID_HEARTBEAT: 1,
        mavlink.MAVLINK_MSG_ID_SYS_STATUS: 1,
        mavlink.MAVLINK_MSG_ID_EXTENDED_SYS_STATE: 1,
        mavlink.MAVLINK_MSG_ID_LOCAL_POSITION_NED: 1,
        mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT: 5,
        mavlink.MAVLINK_MSG_ID_ATTITUDE: 15,
        mavlink.MAVLINK_MSG_ID_ATTITUDE_QUATERNION: 10,
        mavlink.MAVLINK_MSG_ID_BATTERY_STATUS: 0.5,
        mavlink.MAVLINK_MSG_ID_HOME_POSITION: 0.5,
    }
    default_parameters: ClassVar[Mapping[str, float]] = {
        "MPC_XY_VEL_P_ACC": 1.8,
        "MPC_XY_VEL_D_ACC": 0.2,
        "MPC_XY_VEL_MAX": 12.0,
        "MPC_TILTMAX_AIR": 45.0,
        "MPC_Z_VEL_MAX_UP": 3.0,
        "MPC_Z_VEL_MAX_DN": 1.5,
        "MIS_TAKEOFF_ALT": 2.5,
        "LNDMC_XY_VEL_MAX": 1.5,
        "COM_OF_LOSS_T": 1.0,
        "COM_OBL_RC_ACT": 0,
        "COM_RC_OVERRIDE": 1,
        "COM_DISARM_LAND": 2.0,
        "COM_DISARM_PRFLT": 10.0,
    }
    refusal = mavlink.MAV_RESULT_TEMPORARILY_REJECTED
    lacks = frozenset()

    def __init__(self, mission: Mission, seed: int, private: bool) -> None:
        super().__init__(mission, seed, private)
        self.mode = Mode.HOLD

    @property
    def landed(self) -> bool:
        return not self.world.armed or self.world.airframe.landed

    @property
    def _stream_alive(self) -> bool:
        return self.world.time - self.target_at < self.parameters["COM_OF_LOSS_T"]

    def may_arm(self) -> bool:
        return self._stream_alive if self.mode is Mode.OFFBOARD else self.mode not in (Mode.LAND, Mode.RETURN)

    def obey(self, command: int, parameters: list[float]) -> int:
        match command:
            case mavlink.MAV_CMD_DO_SET_MODE:
                return self._switch(*(int(part) if 0 <= part < 256 else 0 for part in parameters[1:3]))
            case mavlink.MAV_CMD_NAV_TAKEOFF:
                self.enter(Mode.TAKEOFF)
                if math.isfinite(above_sea_level := parameters[6]):
                    self.goal = (*self.goal[:2], above_sea_level - HOME_ALTITUDE)
            case mavlink.MAV_CMD_NAV_LAND:
                self.enter(Mode.LAND)
            case mavlink.MAV_CMD_NAV_RETURN_TO_LAUNCH:
                self.enter(Mode.RETURN)
            case _:
                return mavlink.MAV_RESULT_UNSUPPORTED
        return ACCEPTED

    def _switch(self, main: int, sub: int) -> int:
        mode = next((mode for mode in Mode if mode == main << 16 | sub << 24), None)
        if mode is None or (mode is Mode.OFFBOARD and not self._stream_alive):
            return self.refusal
        self.enter(mode)
        return ACCEPTED

    def enter(self, mode: IntEnum) -> None:
        super().enter(mode)
        if mode is Mode.TAKEOFF:
            self.goal = add(self.goal, (0.0, 0.0, self.parameters["MIS_TAKEOFF_ALT"]))

    def take_over(self) -> None:
        self.enter(Mode.POSITION)

    def steer(self) -> Command:
        if self.mode is Mode.OFFBOARD and not self._stream_alive:
            # With no sticks to fall back on, the default action is Return.
            self.enter(Mode.RETURN)
            self.failsafe = True
        elif self.failsafe and self._stream_alive:
            self.enter(Mode.OFFBOARD)
        if not self.spooled_up:
            return Command()
        match self.mode:
            case Mode.OFFBOARD if self.target:
                return self.target.command(self.estimate)
            case Mode.LAND:
                return self.descend()
            case Mode.RETURN:
                return self.go_home()
        return (
            Command() if self.landed and self.mode is not Mode.TAKEOFF else toward(self.goal, self.estimate)
        )

    def patience_on_ground(self) -> float:
        return self.parameters["COM_DISARM_LAND" if self.flying_at > self.armed_at else "COM_DISARM_PRFLT"]

    def disarm(self) -> None:
        super().disarm()
        self.enter(Mode.HOLD)
