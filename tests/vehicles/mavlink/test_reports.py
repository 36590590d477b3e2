"""Messages with a good checksum and any content at all, as faulty firmware might send."""

import math
import struct

from hypothesis import given
from hypothesis import strategies as st
from pymavlink.dialects.v20 import common as mavlink

from alight.configs.braking import RangefinderSettings
from alight.vehicles.mavlink.authority import ModeWatch
from alight.vehicles.mavlink.link import Link
from alight.vehicles.mavlink.reports import Reports
from alight.vehicles.mavlink.transport import Transport, parse_datagram
from tests.vehicles.damage import damaged

UNKNOWN = [math.nan] * 21
NED = mavlink.MAV_FRAME_LOCAL_NED
HEARTBEAT = mavlink.MAVLink_heartbeat_message(2, 12, 0, 0, 3, 3)
SOUND = (
    mavlink.MAVLink_odometry_message(10**6, NED, NED, 1, 2, 3, (1, 0, 0, 0), *[0.1] * 6, UNKNOWN, UNKNOWN),
    mavlink.MAVLink_attitude_message(2000, *[0.1] * 6),
    mavlink.MAVLink_local_position_ned_message(2010, *[1.0] * 6),
    mavlink.MAVLink_highres_imu_message(10**6, *[1.0] * 13, 63),
    mavlink.MAVLink_distance_sensor_message(2000, 5, 4000, 250, 0, 0, 0, 255),
    mavlink.MAVLink_battery_status_message(0, 1, 1, 0, [4000] * 10, -1, -1, -1, 80),
    mavlink.MAVLink_timesync_message(0, 10**9),
    mavlink.MAVLink_timesync_message(10**9, 10**6),
    mavlink.MAVLink_command_ack_message(400, 0),
    mavlink.MAVLink_param_value_message(b"MPC_XY_VEL_MAX", 12.0, 9, 1, 0),
    mavlink.MAVLink_statustext_message(2, b"Preflight Fail"),
    HEARTBEAT,
)
HEADER_SIZE = 10


class Script(Transport):
    def __init__(self, datagrams):
        self.datagrams = iter(datagrams)

    def receive(self, timeout):
        return parse_datagram(next(self.datagrams))

    def write(self, packet):
        pass

    def close(self):
        pass


def packed(message):
    return message.pack(mavlink.MAVLink(None, 1, 1))


def resealed(message, payload):
    header = packed(message)[:HEADER_SIZE]
    packet = header[:1] + bytes([len(payload)]) + header[2:] + payload
    return packet + struct.pack("<H", mavlink.x25crc(packet[1:] + bytes([message.crc_extra])).crc)


@given(st.tuples(*(damaged(packed(message)[HEADER_SIZE:-2]) for message in SOUND)))
def test_the_link_survives_and_reports_only_finite_samples_in_order(payloads):
    datagrams = [packed(HEARTBEAT), *list(map(resealed, SOUND, payloads)) * 2]
    link = Link(Script(datagrams), lambda: 0.5, None, lambda *heard: reports.take(*heard))
    reports = Reports(ModeWatch(0), link.sync, [RangefinderSettings()])
    for _ in datagrams:
        link.poll(0)
    readings = reports.drain()
    assert link.counts.total() > len(SOUND)
    for sample in readings.telemetry:
        numbers = (
            *sample.position,
            *sample.velocity,
            *sample.world_from_body,
            *(sample.specific_force or ()),
        )
        assert all(map(math.isfinite, (sample.time, *numbers)))
        assert 0 <= (sample.battery or 0) <= 1
    times = [sample.time for sample in readings.telemetry]
    assert times == sorted(set(times))
    assert all(0 <= reading.distance < 656 for reading in readings.ranges)
