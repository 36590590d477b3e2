"""The messages that an emulated autopilot streams."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from pymavlink.dialects.v20 import common as mavlink

from alight.configs.braking import RangefinderSettings
from alight.frames import (
    GRAVITY,
    ZERO,
    Vec3,
    conjugate,
    multiply,
    rotate,
    scale,
    to_euler,
    to_rotation_vector,
)
from alight.messages import RangeReading, Telemetry
from alight.vehicles.mavlink.ned import sensor_orientation, swap_attitude, swap_body, swap_world
from alight.vehicles.mavlink.transport import Message

UPTIME_AT_START = 613.0
"""The autopilot has been on for a while, so its clock is not ours."""
HOME_LATITUDE, HOME_LONGITUDE, HOME_ALTITUDE = 47.397742, 8.545594, 488.0
METRES_PER_DEGREE = 111_320.0
UNKNOWN_COVARIANCE = [math.nan] * 21
UNUSED_CELL = 65_535
CELLS = 4
HEALTHY = (
    mavlink.MAV_SYS_STATUS_SENSOR_3D_GYRO
    | mavlink.MAV_SYS_STATUS_SENSOR_3D_ACCEL
    | mavlink.MAV_SYS_STATUS_SENSOR_3D_MAG
    | mavlink.MAV_SYS_STATUS_SENSOR_GPS
    | mavlink.MAV_SYS_STATUS_PREARM_CHECK
)


@dataclass(frozen=True, slots=True)
class Status:
    sample: Telemetry
    body_rates: Vec3
    autopilot: int
    custom_mode: int
    armed: bool
    landed: bool
    failsafe: bool

    @property
    def microseconds(self) -> int:
        return round((self.sample.time + UPTIME_AT_START) * 1e6)

    @property
    def milliseconds(self) -> int:
        return self.microseconds // 1000

    @property
    def percent(self) -> int:
        return -1 if self.sample.battery is None else round(self.sample.battery * 100)

    @property
    def cell_millivolts(self) -> int:
        return 3400 + 8 * max(self.percent, 0)


def body_rates(before: Telemetry, after: Telemetry) -> Vec3:
    turn = to_rotation_vector(multiply(conjugate(before.world_from_body), after.world_from_body))
    continuous = after.time > before.time and after.reset_count == before.reset_count
    return swap_body(scale(turn, 1 / (after.time - before.time))) if continuous else ZERO


def heartbeat(now: Status) -> Message:
    flags = mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED | now.armed * mavlink.MAV_MODE_FLAG_SAFETY_ARMED
    # PX4 is active from arming on, and ArduPilot only while it flies.
    active = now.armed if now.autopilot == mavlink.MAV_AUTOPILOT_PX4 else not now.landed
    state = mavlink.MAV_STATE_ACTIVE if active else mavlink.MAV_STATE_STANDBY
    if now.failsafe and now.armed:
        state = mavlink.MAV_STATE_CRITICAL
    return mavlink.MAVLink_heartbeat_message(
        mavlink.MAV_TYPE_QUADROTOR, now.autopilot, flags, now.custom_mode, state, 3
    )


def odometry(now: Status) -> Message:
    attitude = swap_attitude(now.sample.world_from_body)
    return mavlink.MAVLink_odometry_message(
        now.microseconds,
        mavlink.MAV_FRAME_LOCAL_NED,
        mavlink.MAV_FRAME_BODY_FRD,
        *swap_world(now.sample.position),
        attitude,
        *rotate(conjugate(attitude), swap_world(now.sample.velocity)),
        *now.body_rates,
        UNKNOWN_COVARIANCE,
        UNKNOWN_COVARIANCE,
        now.sample.reset_count % 256,
    )


def local_position(now: Status) -> Message:
    position, velocity = swap_world(now.sample.position), swap_world(now.sample.velocity)
    return mavlink.MAVLink_local_position_ned_message(now.milliseconds, *position, *velocity)


def attitude(now: Status) -> Message:
    angles = to_euler(swap_attitude(now.sample.world_from_body))
    return mavlink.MAVLink_attitude_message(now.milliseconds, *angles, *now.body_rates)


def attitude_quaternion(now: Status) -> Message:
    rotation = swap_attitude(now.sample.world_from_body)
    return mavlink.MAVLink_attitude_quaternion_message(now.milliseconds, *rotation, *now.body_rates)


def highres_imu(now: Status) -> Message:
    force = swap_body(now.sample.specific_force or ZERO)
    return mavlink.MAVLink_highres_imu_message(
        now.microseconds, *force, *now.body_rates, *[0.0] * 7, 0b11_1111
    )


def scaled_imu(now: Status) -> Message:
    force = scale(swap_body(now.sample.specific_force or ZERO), 1 / GRAVITY)
    thousandths = [max(-(2**15), min(round(value * 1000), 2**15 - 1)) for value in (*force, *now.body_rates)]
    return mavlink.MAVLink_scaled_imu_message(now.milliseconds, *thousandths, 0, 0, 0)


def extended_state(now: Status) -> Message:
    state = mavlink.MAV_LANDED_STATE_ON_GROUND if now.landed else mavlink.MAV_LANDED_STATE_IN_AIR
    return mavlink.MAVLink_extended_sys_state_message(mavlink.MAV_VTOL_STATE_UNDEFINED, state)


def system_status(now: Status) -> Message:
    millivolts = CELLS * now.cell_millivolts
    return mavlink.MAVLink_sys_status_message(*[HEALTHY] * 3, 300, millivolts, -1, now.percent, *[0] * 6)


def battery_status(now: Status) -> Message:
    cells = [now.cell_millivolts] * CELLS + [UNUSED_CELL] * (10 - CELLS)
    return mavlink.MAVLink_battery_status_message(0, 1, 1, 2**15 - 1, cells, -1, -1, -1, now.percent)


def _geographic(position: Vec3) -> tuple[int, int, int]:
    east, north, up = position
    latitude = HOME_LATITUDE + north / METRES_PER_DEGREE
    longitude = HOME_LONGITUDE + east / METRES_PER_DEGREE / math.cos(math.radians(HOME_LATITUDE))
    return round(latitude * 1e7), round(longitude * 1e7), round((HOME_ALTITUDE + up) * 1e3)


def global_position(now: Status) -> Message:
    heading = to_euler(swap_attitude(now.sample.world_from_body))[2]
    return mavlink.MAVLink_global_position_int_message(
        now.milliseconds,
        *_geographic(now.sample.position),
        round(now.sample.position[2] * 1e3),
        *(round(speed * 100) for speed in swap_world(now.sample.velocity)),
        round(math.degrees(heading) * 100) % 36_000,
    )


def home_position(now: Status) -> Message:
    return mavlink.MAVLink_home_position_message(
        *_geographic(ZERO), *ZERO, (1, 0, 0, 0), *ZERO, now.microseconds
    )


def autopilot_version(now: Status) -> Message:
    abilities = mavlink.MAV_PROTOCOL_CAPABILITY_MAVLINK2 | mavlink.MAV_PROTOCOL_CAPABILITY_COMMAND_INT
    return mavlink.MAVLink_autopilot_version_message(abilities, 0, 0, 0, 0, *[[0] * 8] * 3, 0, 0, 1)


def distance_sensor(reading: RangeReading, finder: RangefinderSettings) -> Message:
    valid = finder.min <= reading.distance <= finder.max
    metres = (finder.min, finder.max, reading.distance if math.isfinite(reading.distance) else 0.0)
    return mavlink.MAVLink_distance_sensor_message(
        round((reading.time + UPTIME_AT_START) * 1e3),
        *(max(0, min(round(length * 100), 2**16 - 1)) for length in metres),
        mavlink.MAV_DISTANCE_SENSOR_LASER,
        reading.sensor,
        sensor_orientation(finder.axis),
        255,
        signal_quality=100 if valid else 1,
    )


REPORTS: dict[int, Callable[[Status], Message]] = {
    mavlink.MAVLINK_MSG_ID_HEARTBEAT: heartbeat,
    mavlink.MAVLINK_MSG_ID_HIGHRES_IMU: highres_imu,
    mavlink.MAVLINK_MSG_ID_SCALED_IMU: scaled_imu,
    mavlink.MAVLINK_MSG_ID_ATTITUDE: attitude,
    mavlink.MAVLINK_MSG_ID_ATTITUDE_QUATERNION: attitude_quaternion,
    mavlink.MAVLINK_MSG_ID_ODOMETRY: odometry,
    mavlink.MAVLINK_MSG_ID_LOCAL_POSITION_NED: local_position,
    mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT: global_position,
    mavlink.MAVLINK_MSG_ID_EXTENDED_SYS_STATE: extended_state,
    mavlink.MAVLINK_MSG_ID_SYS_STATUS: system_status,
    mavlink.MAVLINK_MSG_ID_BATTERY_STATUS: battery_status,
    mavlink.MAVLINK_MSG_ID_HOME_POSITION: home_position,
    mavlink.MAVLINK_MSG_ID_AUTOPILOT_VERSION: autopilot_version,
}
