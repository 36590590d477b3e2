"""Gathers the autopilot's messages into telemetry samples and range readings."""

import math
from collections import deque
from collections.abc import Sequence

from pymavlink.dialects.v20 import common as mavlink

from alight.configs.braking import RangefinderSettings
from alight.frames import GRAVITY, Vec3, scale
from alight.messages import Authority, RangeReading, Readings, Telemetry
from alight.vehicles.mavlink.authority import ModeWatch
from alight.vehicles.mavlink.clock_sync import ClockSync
from alight.vehicles.mavlink.estimate import Estimate, from_odometry, from_position_and_attitude, was_reset
from alight.vehicles.mavlink.ned import sensor_orientation, swap_body
from alight.vehicles.mavlink.transport import Message
from alight.vehicles.vehicle import drain

BACKLOG = 100
ODOMETRY_PATIENCE = 0.2
OLDEST_SPECIFIC_FORCE = 0.05
HEARTBEAT_PATIENCE = 3.5
INVALID_SIGNAL = 1
LEAST_TIME_STEP = 1e-4


class Reports:
    """`take` runs on the link's thread, and `drain` on the control loop's."""

    def __init__(
        self, modes: ModeWatch, sync: ClockSync, rangefinders: Sequence[RangefinderSettings]
    ) -> None:
        self.engaged = False
        self.estimate: Estimate | None = None
        self.ready_to_arm: bool | None = None
        self._modes = modes
        self._sync = sync
        self._orientations = [sensor_orientation(finder.axis) for finder in rangefinders]
        self._telemetry: deque[Telemetry] = deque(maxlen=BACKLOG)
        self._ranges: deque[RangeReading] = deque(maxlen=BACKLOG)
        self._attitude: Message | None = None
        self._force: tuple[float, Vec3] | None = None
        self._charges: dict[int | None, float] = {}
        self._on_ground: bool | None = None
        self._standing_by = True
        self._resets = 0
        self._time = -math.inf

    @property
    def landed(self) -> bool:
        return not self._modes.armed or (self._standing_by if self._on_ground is None else self._on_ground)

    def drain(self) -> Readings:
        return Readings(drain(self._telemetry), drain(self._ranges))

    def take(self, message: Message, arrival: float) -> None:
        match message.get_type():
            case "HEARTBEAT":
                self._modes.hear(message, arrival)
                self._standing_by = message.system_status == mavlink.MAV_STATE_STANDBY
            case "ODOMETRY":
                self._sample(from_odometry(message), arrival)
            case "ATTITUDE":
                self._attitude = message
            case "LOCAL_POSITION_NED" if self._attitude and not self._has_odometry(
                message.time_boot_ms / 1e3
            ):
                self._sample(from_position_and_attitude(message, self._attitude), arrival)
            case "HIGHRES_IMU":
                self._feel(message, 1.0, arrival)
            case "SCALED_IMU":
                self._feel(message, GRAVITY / 1000, arrival)
            case "DISTANCE_SENSOR":
                self._range(message, arrival)
            case "EXTENDED_SYS_STATE" if message.landed_state != mavlink.MAV_LANDED_STATE_UNDEFINED:
                self._on_ground = message.landed_state == mavlink.MAV_LANDED_STATE_ON_GROUND
            case "BATTERY_STATUS":
                self._charge(message.id, message.battery_remaining)
            case "SYS_STATUS":
                self._charge(None, message.battery_remaining)
                if message.onboard_control_sensors_enabled & mavlink.MAV_SYS_STATUS_PREARM_CHECK:
                    health = message.onboard_control_sensors_health
                    self.ready_to_arm = bool(health & mavlink.MAV_SYS_STATUS_PREARM_CHECK)

    def _has_odometry(self, stamp: float) -> bool:
        last = self.estimate
        return last is not None and last.reset_counter is not None and stamp - last.stamp < ODOMETRY_PATIENCE

    def _sample(self, estimate: Estimate | None, arrival: float) -> None:
        last = self.estimate
        if estimate is None or (last and estimate.stamp <= last.stamp):
            return
        # Without heartbeats we cannot know who is flying, which is as bad as not knowing where we are.
        if arrival - self._modes.heard_at > HEARTBEAT_PATIENCE:
            return
        self._resets += last is not None and was_reset(last, estimate)
        self.estimate = estimate
        self._time = max(self._sync.ours(estimate.stamp, arrival), self._time + LEAST_TIME_STEP)
        force = self._force
        self._telemetry.append(
            Telemetry(
                self._time,
                estimate.position,
                estimate.velocity,
                estimate.world_from_body,
                specific_force=force[1] if force and arrival - force[0] < OLDEST_SPECIFIC_FORCE else None,
                armed=self._modes.armed,
                landed=self.landed,
                authority=self._authority(),
                battery=min(self._charges.values(), default=None),
                reset_count=self._resets,
            )
        )

    def _authority(self) -> Authority:
        if self._modes.taken:
            return Authority.TAKEN
        return Authority.OURS if self.engaged else Authority.AVAILABLE

    def _feel(self, imu: Message, unit: float, arrival: float) -> None:
        force = scale(swap_body((imu.xacc, imu.yacc, imu.zacc)), unit)
        if math.isfinite(sum(force)):
            self._force = (arrival, force)

    def _charge(self, battery: int | None, percent: int) -> None:
        if 0 <= percent <= 100:
            self._charges[battery] = percent / 100

    def _range(self, message: Message, arrival: float) -> None:
        """Readings outside the sensor's range go through: they are how it says that nothing is there."""
        in_range = message.min_distance <= message.current_distance <= message.max_distance
        alike = [index for index, code in enumerate(self._orientations) if code == message.orientation]
        sensor = alike[0] if len(alike) == 1 else message.id
        if sensor in alike and not (in_range and message.signal_quality == INVALID_SIGNAL):
            time = self._sync.ours(message.time_boot_ms / 1e3, arrival)
            self._ranges.append(RangeReading(time, sensor, message.current_distance / 100))
