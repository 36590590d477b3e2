import pytest
from pymavlink.dialects.v20 import common as mavlink

from alight.messages import Command
from alight.sim.emulators.mavlink.ardupilot import Mode
from alight.vehicles.mavlink.vehicle import MavlinkVehicle
from tests.vehicles.mavlink.wire import HOVER, Wire

TAKE_OFF = (mavlink.MAV_CMD_NAV_TAKEOFF, 0, 0, 0, 0, 0, 0, 2.0)


@pytest.fixture
def wire():
    with Wire("ardupilot", {"sim.wind.speed": 0}) as wire:
        yield wire.open()


def height(wire):
    return wire.world.truth().world_from_body.position[2]


def test_nothing_but_the_heartbeat_is_streamed_unasked():
    with Wire("ardupilot") as wire:
        assert list(wire.emulator.streams) == [mavlink.MAVLINK_MSG_ID_HEARTBEAT]


def test_only_the_take_off_command_leaves_the_ground_and_a_setpoint_cancels_it(wire):
    link = wire.vehicle.link
    assert not link.insist(*TAKE_OFF)
    assert link.insist(mavlink.MAV_CMD_DO_SET_MODE, 1, 4)
    assert link.insist(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 1)
    assert link.insist(*TAKE_OFF)
    wire.vehicle.send_setpoint(Command((0.0, 0.0), climb_rate=1.0))
    wire.wait(3)
    assert height(wire) < 0.2
    assert link.insist(*TAKE_OFF)
    wire.wait(6)
    assert height(wire) == pytest.approx(2.15, abs=0.4)


def test_a_stale_velocity_is_flown_for_3_s_and_then_it_stops_in_guided(wire):
    wire.take_off().hold(Command((0.0, 2.0)), 4)
    wire.hold(None, 2.8)
    assert wire.world.truth().velocity[1] > 1.7
    wire.hold(None, 5)
    assert abs(wire.world.truth().velocity[1]) < 0.3
    assert wire.emulator.mode is Mode.GUIDED


def test_a_bare_climb_rate_is_approached_at_wpnav_accel_z(wire, monkeypatch):
    monkeypatch.setattr(type(wire.vehicle), "motion", MavlinkVehicle.motion)
    wire.emulator.parameters["WPNAV_ACCEL_Z"] = 100.0
    wire.take_off().hold(HOVER, 2)
    wire.hold(Command((0.0, 0.0), climb_rate=2.5), 1.5)
    assert wire.world.truth().velocity[2] == pytest.approx(1.45, abs=0.25)
