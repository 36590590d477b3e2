"""Asks for the messages that we need, and measures what really comes: a full link quietly slows them."""

from collections.abc import Iterator

from pymavlink.dialects.v20 import common as mavlink

from alight.vehicles.mavlink.link import Link
from alight.vehicles.mavlink.reports import Reports
from alight.vehicles.vehicle import Finding

MOTION_RATE = 50
STATUS_RATES = {
    mavlink.MAVLINK_MSG_ID_HEARTBEAT: 20,
    mavlink.MAVLINK_MSG_ID_EXTENDED_SYS_STATE: 10,
    mavlink.MAVLINK_MSG_ID_SYS_STATUS: 4,
    mavlink.MAVLINK_MSG_ID_BATTERY_STATUS: 2,
}
FIRST_SAMPLE_PATIENCE = 0.5
MEASURING_TIME = 1.0
SLOWEST_HEARTBEAT = 4
SLOWEST_ROUND_TRIP = 0.05


class Streams:
    def __init__(self, link: Link, reports: Reports, *, ranges: bool) -> None:
        """Blocks until every request has been answered or given up."""
        self._link = link

        def has_odometry() -> bool:
            return reports.estimate is not None and reports.estimate.reset_counter is not None

        for message, rate in STATUS_RATES.items():
            self._request(message, rate)
        if not (
            self._request(mavlink.MAVLINK_MSG_ID_ODOMETRY) and link.wait(has_odometry, FIRST_SAMPLE_PATIENCE)
        ):
            self._request(mavlink.MAVLINK_MSG_ID_ATTITUDE)
            self._request(mavlink.MAVLINK_MSG_ID_LOCAL_POSITION_NED)
        if not self._request(mavlink.MAVLINK_MSG_ID_HIGHRES_IMU):
            self._request(mavlink.MAVLINK_MSG_ID_SCALED_IMU)
        if ranges:
            self._request(mavlink.MAVLINK_MSG_ID_DISTANCE_SENSOR)
        self._requested_at, self._counts_then = link.clock(), link.counts.copy()

    def _request(self, message: int, rate: float = MOTION_RATE) -> bool:
        return self._link.insist(mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, message, 1e6 / rate)

    def findings(self) -> Iterator[Finding]:
        self._link.wait(lambda: self._link.clock() > self._requested_at + MEASURING_TIME, MEASURING_TIME)
        counts = self._link.counts.copy() - self._counts_then
        heartbeat_rate = counts[mavlink.MAVLINK_MSG_ID_HEARTBEAT] / (self._link.clock() - self._requested_at)
        if heartbeat_rate < SLOWEST_HEARTBEAT:
            detail = f"{heartbeat_rate:.0f} Hz: a takeover or a disarm will be noticed late"
            yield Finding("heartbeat", "warning", detail)
        if not counts[mavlink.MAVLINK_MSG_ID_EXTENDED_SYS_STATE]:
            yield Finding("land detector", "warning", "no EXTENDED_SYS_STATE; the heartbeat stands in for it")
        if not (counts[mavlink.MAVLINK_MSG_ID_HIGHRES_IMU] or counts[mavlink.MAVLINK_MSG_ID_SCALED_IMU]):
            yield Finding("accelerometer", "warning", "no IMU messages, so a jolt cannot show contact")
        yield _clock_finding(self._link.sync.round_trip)


def _clock_finding(round_trip: float | None) -> Finding:
    if round_trip is None:
        return Finding(
            "clock sync", "warning", "TIMESYNC is not answered, so telemetry is timed by its arrival"
        )
    detail = f"{round_trip * 1e3:.0f} ms round trip"
    if round_trip > SLOWEST_ROUND_TRIP:
        return Finding("clock sync", "warning", f"{detail}: raise vehicle.response.command_delay to match")
    return Finding("clock sync", "ok", detail)
