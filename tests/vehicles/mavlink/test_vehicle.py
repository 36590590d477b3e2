import math
import socket

import pytest
from pymavlink.dialects.v20 import common as mavlink

from alight.configs.loading import load_mission
from alight.errors import FlightError, InputError
from alight.frames import GRAVITY, horizontal
from alight.messages import Authority, Command, Request
from alight.sim.emulators.mavlink.reports import UPTIME_AT_START
from alight.vehicles.mavlink.ardupilot import ArduPilot
from alight.vehicles.mavlink.px4 import Px4
from tests.vehicles.mavlink.wire import ENGAGE, HOVER, Wire

SETPOINT, COMMAND = "SET_POSITION_TARGET_LOCAL_NED", "COMMAND_LONG"
ARM = mavlink.MAV_CMD_COMPONENT_ARM_DISARM


@pytest.fixture(params=["px4", "ardupilot"])
def wire(request):
    with Wire(request.param) as wire:
        yield wire


@pytest.fixture
def px4():
    with Wire("px4") as wire:
        yield wire


def levels(wire):
    return {finding.subject: finding.level for finding in wire.vehicle.inspect()}


def speak_as(wire, system, component, message):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        _, host, port = wire.emulator.reach.link.split(":")
        other.sendto(message.pack(mavlink.MAVLink(None, system, component)), (host, int(port)))


def test_slow_default_streams_are_raised_to_50_hz_and_timed_by_the_vehicles_clock(wire):
    wire.open().hold(None, 1)
    wire.telemetry.clear()
    wire.hold(None, 1)
    assert len(wire.telemetry) == pytest.approx(50, abs=1)
    assert wire.clock() - wire.now.time == pytest.approx(wire.mission.sim.telemetry.latency, abs=0.021)
    assert wire.now.specific_force == pytest.approx((0, 0, GRAVITY), abs=1.2)
    assert wire.now.battery == 1


def test_connecting_and_checking_only_ask_for_messages(wire):
    wire.open().vehicle.inspect()
    assert {message.command for message in wire.sent_since(0, COMMAND)} == {
        mavlink.MAV_CMD_SET_MESSAGE_INTERVAL
    }
    kinds = {message.get_type() for _, message in wire.sent}
    assert kinds == {"HEARTBEAT", "TIMESYNC", COMMAND, "PARAM_REQUEST_READ"}


def test_nothing_is_armed_without_being_asked(wire):
    start = wire.open().clock()
    wire.hold(Command((1.0, 0.0), climb_rate=1.0), 1)
    assert not wire.sent_since(start + 0.02, COMMAND) + wire.sent_since(start, SETPOINT)


def test_a_setpoint_is_velocity_and_acceleration_in_north_east_down(px4):
    px4.open().take_off().hold(Command((1.0, 2.0), (0.25, 0.5), 0.75, 0.125), 0.1)
    sent = px4.sent_since(0, SETPOINT)[-1]
    assert (sent.coordinate_frame, sent.type_mask) == (1, 1031)
    assert (sent.vx, sent.vy, sent.vz, sent.afx, sent.afy, sent.afz) == (2, 1, -0.75, 0.5, 0.25, 0)
    assert sent.yaw_rate == -0.125
    assert (sent.get_srcSystem(), sent.get_srcComponent()) != (1, 1)


def test_px4_gets_setpoints_before_the_mode_and_the_mode_unpacked(px4):
    start = px4.open().clock()
    px4.take_off()
    first = next(when for when, sent in px4.sent if sent.get_type() == SETPOINT)
    mode, arm = px4.sent_since(start + 0.02, COMMAND)
    assert (mode.command, mode.param1, mode.param2, mode.param3) == (176, 1, 6, 0)
    assert (arm.command, arm.param1, arm.param2) == (ARM, 1, 0)
    assert px4.sent_since(first + 0.1, COMMAND) == [mode, arm]


def test_ardupilot_gets_guided_arm_and_take_off_before_any_setpoint():
    with Wire("ardupilot") as wire:
        start = wire.open().clock()
        wire.take_off()
        order = [
            sent.command if sent.get_type() == COMMAND else SETPOINT
            for when, sent in wire.sent
            if when > start + 0.02 and sent.get_type() in (COMMAND, SETPOINT)
        ]
        assert order[:4] == [176, ARM, mavlink.MAV_CMD_NAV_TAKEOFF, SETPOINT]


def test_ardupilot_stops_a_descent_much_faster_than_its_own_smoothing_would():
    with Wire("ardupilot") as wire:
        wire.open().take_off().hold(Command((0.0, 0.0), climb_rate=-1.2), 1.2)
        assert wire.hold(HOVER, 0.7, until=lambda: wire.world.truth().velocity[2] > -0.2)


def test_it_takes_over_in_the_air_without_arming_or_taking_off_again(wire):
    wire.open().take_off()
    wire.emulator.take_over()
    wire.reconnect().hold(None, 0.5)
    start = wire.clock()
    assert wire.now.authority is Authority.AVAILABLE
    assert wire.hold(ENGAGE, 2, until=lambda: wire.now.authority is Authority.OURS)
    assert [sent.command for sent in wire.sent_since(start, COMMAND)] == [mavlink.MAV_CMD_DO_SET_MODE]


def test_commands_get_through_heavy_loss(wire):
    wire.emulator.endpoint.loss = 0.4
    assert wire.open().take_off().now.armed


def test_a_takeover_is_final_even_if_the_mode_comes_back(wire):
    ours = wire.open().take_off().emulator.mode
    wire.emulator.take_over()
    assert wire.hold(HOVER, 0.2, until=lambda: wire.now.authority is Authority.TAKEN)
    taken = wire.clock()
    wire.emulator.enter(ours)
    for request in (Request.ENGAGE, Request.STOP_MOTORS):
        wire.hold(Command(request=request), 0.3)
    assert wire.now.authority is Authority.TAKEN
    assert not wire.sent_since(taken, SETPOINT) + wire.sent_since(taken, COMMAND)


def test_a_pilot_who_switches_straight_back_is_not_overruled(px4):
    ours = px4.open().vehicle.our_mode
    px4.emulator.streams.pop(mavlink.MAVLINK_MSG_ID_HEARTBEAT)
    assert px4.hold(ENGAGE, 1, until=lambda: px4.emulator.mode == ours)
    px4.emulator.take_over()
    px4.hold(ENGAGE, 0.6)
    px4.vehicle.link.ask(mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, mavlink.MAVLINK_MSG_ID_HEARTBEAT, 0)
    assert px4.hold(ENGAGE, 2, until=lambda: px4.now.authority is Authority.TAKEN)
    assert px4.emulator.mode != ours
    assert not px4.world.armed


def test_a_vehicle_that_was_disarmed_is_never_armed_again(wire):
    assert wire.open().hold(ENGAGE, 2, until=lambda: wire.now.armed)
    wire.emulator.disarm()
    wire.hold(ENGAGE, 2)
    assert not wire.world.armed


def test_resumed_setpoints_do_not_pull_px4_out_of_its_failsafe(px4):
    px4.open().take_off()
    heartbeat = px4.emulator.streams.pop(mavlink.MAVLINK_MSG_ID_HEARTBEAT)
    px4.hold(None, 1.2)
    px4.hold(HOVER, 0.5)
    px4.emulator.streams[mavlink.MAVLINK_MSG_ID_HEARTBEAT] = heartbeat
    px4.hold(HOVER, 0.5)
    assert px4.emulator.failsafe
    assert px4.now.authority is Authority.TAKEN


def test_telemetry_without_heartbeats_is_not_trusted(px4):
    px4.open().emulator.streams.pop(mavlink.MAVLINK_MSG_ID_HEARTBEAT)
    px4.hold(None, 5)
    assert px4.clock() - px4.now.time > 1


def test_only_stop_motors_stops_them_in_flight(wire):
    wire.open().take_off().hold(Command((0.0, 0.0), request=Request.DISARM), 1)
    assert wire.world.armed
    assert wire.hold(Command(request=Request.STOP_MOTORS), 0.2, until=lambda: not wire.now.armed)


def test_a_descent_too_gentle_for_the_land_detector_is_firmed_up_for_the_disarm(wire):
    gently = Command((0.0, 0.0), climb_rate=-0.5)
    assert (
        wire.open()
        .take_off()
        .hold(gently, 12, until=lambda: wire.world.truth().world_from_body.position[2] < 0.16)
    )
    disarm = Command((0.0, 0.0), climb_rate=-0.1, request=Request.DISARM)
    assert wire.hold(disarm, 5, until=lambda: not wire.now.armed)
    assert wire.now.authority is Authority.OURS


def test_a_reset_is_flagged_on_the_very_sample_that_jumped(wire):
    wire.open().take_off().world.sensors.jump((2.0, 0.0, 0.0))
    before = wire.now
    assert wire.hold(HOVER, 0.2, until=lambda: wire.now.reset_count != before.reset_count)
    jumped = [
        abs(horizontal(each.position) - horizontal(before.position)) > 1 for each in wire.telemetry[-5:]
    ]
    assert jumped == [each.reset_count != before.reset_count for each in wire.telemetry[-5:]]


@pytest.mark.parametrize(
    ("missing", "warning"),
    [
        ({"ODOMETRY"}, None),
        ({"BATTERY_STATUS"}, None),
        ({"HIGHRES_IMU"}, None),
        ({"HIGHRES_IMU", "SCALED_IMU"}, "accelerometer"),
        ({"TIMESYNC"}, "clock sync"),
        ({"EXTENDED_SYS_STATE"}, "land detector"),
    ],
)
def test_it_flies_without_an_optional_message_and_says_what_that_costs(px4, missing, warning):
    px4.emulator.lacks = {getattr(mavlink, f"MAVLINK_MSG_ID_{name}") for name in missing}
    warnings = {subject for subject, level in levels(px4.open()).items() if level != "ok"}
    assert warnings - {"COM_RC_OVERRIDE"} == {warning} - {None}
    now = px4.take_off().now
    assert math.dist(now.position, px4.world.truth().world_from_body.position) < 0.6
    assert not now.landed
    assert now.battery > 0.9
    assert px4.clock() - now.time < 0.05


def test_an_unknown_charge_is_not_an_empty_battery(px4):
    px4.emulator.lacks = {mavlink.MAVLINK_MSG_ID_BATTERY_STATUS, mavlink.MAVLINK_MSG_ID_SYS_STATUS}
    px4.open().emulator.endpoint.send(
        mavlink.MAVLink_battery_status_message(0, 0, 0, 0, [65535] * 10, *[-1] * 4)
    )
    px4.hold(None, 0.2)
    assert px4.now.battery is None


def test_range_readings_find_their_sensor_and_invalid_ones_are_dropped():
    beams = [
        {"direction": "down"},
        {"direction": "right"},
        {"direction": [1, 0.1, 0]},
        {"direction": [1, -0.1, 0]},
    ]
    with Wire("px4", {"rangefinders": beams}) as wire:
        wire.open().emulator.streams.pop(mavlink.MAVLINK_MSG_ID_DISTANCE_SENSOR)
        wire.hold(None, 0.1)
        wire.ranges.clear()
        stamp = round((wire.clock() - 0.05 + UPTIME_AT_START) * 1000)
        for centimetres, number, orientation, quality in (
            (150, 7, 25, 0), (250, 7, 2, 100), (350, 3, 0, 100), (1, 2, 0, 1), (450, 2, 0, 1),
            (550, 0, 6, 100),
        ):  # fmt: skip
            wire.emulator.endpoint.send(
                mavlink.MAVLink_distance_sensor_message(
                    stamp, 5, 2500, centimetres, 0, number, orientation, 255, signal_quality=quality
                )
            )
        wire.observe()
        assert [(each.sensor, each.distance) for each in wire.ranges] == [
            (0, 1.5),
            (1, 2.5),
            (3, 3.5),
            (2, 0.01),
        ]
        assert wire.clock() - wire.ranges[0].time == pytest.approx(0.07, abs=0.011)


def test_limits_come_from_the_vehicles_parameters(px4):
    px4.emulator.parameters |= {"MPC_XY_VEL_MAX": 7.0, "LNDMC_XY_VEL_MAX": 4.0, "MPC_TILTMAX_AIR": 30.0}
    found = px4.open().capabilities
    assert (found.max_speed, found.land_detector_speed, found.max_tilt) == (7, 4, math.radians(30))


@pytest.mark.parametrize(
    ("kind", "name", "value", "level"),
    [
        ("px4", "COM_OBL_RC_ACT", 7, "failure"),
        ("px4", "COM_OBL_RC_ACT", 5, "ok"),
        ("px4", "COM_RC_OVERRIDE", 3, "ok"),
        ("px4", "COM_OF_LOSS_T", 5.0, "warning"),
        ("ardupilot", "GUID_OPTIONS", 32, "failure"),
        ("ardupilot", "GUID_TIMEOUT", 3.0, "warning"),
        ("ardupilot", "PSC_JERK_XY", 5.0, "warning"),
    ],
)
def test_parameters_are_judged_in_each_autopilots_own_encoding(kind, name, value, level):
    with Wire(kind) as wire:
        wire.emulator.parameters[name] = value
        assert levels(wire.open())[name] == level


def test_a_parameter_that_cannot_be_read_is_a_warning(px4):
    del px4.emulator.parameters["MPC_XY_VEL_MAX"]
    assert levels(px4.open())["parameters"] == "warning"
    assert px4.capabilities.max_speed == 12


def test_a_ground_station_on_the_link_is_neither_obeyed_nor_answered(px4):
    px4.open().take_off()
    speak_as(px4, 255, 190, mavlink.MAVLink_heartbeat_message(6, 8, 0, 0, 0, 3))
    speak_as(px4, 1, 100, mavlink.MAVLink_heartbeat_message(30, 8, 0, 0, 0, 3))
    start = px4.clock()
    px4.hold(HOVER, 0.2)
    assert px4.now.authority is Authority.OURS
    assert len(px4.sent_since(start, SETPOINT)) >= 9
    assert "vehicle" not in levels(px4)


@pytest.mark.parametrize(("options", "level"), [({}, "failure"), ({"vehicle.options.system_id": 1}, None)])
def test_two_aircraft_on_one_link_need_a_system_id(options, level):
    with Wire("px4", options) as wire:
        speak_as(wire.open(), 2, 1, mavlink.MAVLink_heartbeat_message(2, 12, 0, 0, 0, 3))
        assert levels(wire).get("vehicle") == level


def test_the_wrong_autopilot_is_named(px4):
    px4.vehicle = ArduPilot(px4.vehicle.settings, px4.clock)
    with pytest.raises(FlightError, match=r"autopilot on .* is px4"):
        px4.open()


def test_an_unknown_option_is_refused():
    with pytest.raises(InputError, match="system_id"):
        Px4(load_mission("px4", {"vehicle.link": "/dev/ttyS9", "vehicle.options.sysid": 2}), float)
