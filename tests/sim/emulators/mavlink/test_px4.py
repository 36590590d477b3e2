"""PX4's habits, as a client that is not our adapter meets them."""

import math
import time

import pytest
from pymavlink.dialects.v20 import common as mavlink
from pyulog import ULog

from alight.configs.loading import load_mission
from alight.frames import yaw_of
from alight.messages import Command, Request
from alight.mission.autopilot import Autopilot
from alight.sim.emulators.mavlink.px4 import Mode, Px4Emulator
from alight.sim.emulators.process import EmulatorProcess
from tests.vehicles.mavlink.wire import ENGAGE, HOVER, Wire

SET_MODE, ARM = mavlink.MAV_CMD_DO_SET_MODE, mavlink.MAV_CMD_COMPONENT_ARM_DISARM
DESCEND = Command((0.0, 0.0), climb_rate=-0.5)


@pytest.fixture
def wire():
    with Wire("px4") as wire:
        yield wire.open()


def height(wire):
    return wire.world.truth().world_from_body.position[2]


def test_mode_numbers_are_px4s():
    assert (Mode.OFFBOARD, Mode.HOLD, Mode.LAND) == (393216, 50593792, 100925440)


def test_parameters_are_those_of_a_real_px4_log(shared_data):
    real = ULog(
        str(shared_data / "px4-logs" / "sample_px4_events.ulg"), parse_header_only=True
    ).initial_parameters
    ours = {name: value for name, value in Px4Emulator.default_parameters.items() if name != "COM_OF_LOSS_T"}
    assert ours == pytest.approx({name: real[name] for name in ours})
    assert all(isinstance(real[name], type(value)) for name, value in ours.items())


def test_offboard_is_refused_without_a_stream_and_as_a_packed_number(wire):
    assert not wire.vehicle.link.insist(SET_MODE, 1, 6)
    wire.vehicle.send_setpoint(HOVER)
    assert not wire.vehicle.link.insist(SET_MODE, 1, Mode.OFFBOARD)
    assert wire.vehicle.link.insist(SET_MODE, 1, 6)


def test_setpoints_outside_offboard_move_nothing(wire):
    assert wire.vehicle.link.insist(ARM, 1)
    for _ in range(150):
        wire.vehicle.send_setpoint(Command((0.0, 0.0), climb_rate=2.0))
        wire.wait(0.02)
    assert height(wire) < 0.2


def test_the_last_velocity_is_flown_until_the_timeout_and_then_it_returns(wire):
    wire.take_off().hold(Command((2.0, 0.0)), 3)
    wire.hold(None, 0.9)
    assert wire.world.truth().velocity[0] > 1.7
    assert wire.emulator.mode is Mode.OFFBOARD
    wire.hold(None, 0.2)
    assert wire.emulator.mode is Mode.RETURN
    assert wire.hold(None, 20, until=lambda: not wire.now.armed)
    assert math.hypot(*wire.world.truth().world_from_body.position[:2]) < 1


def test_it_disarms_itself_10_s_after_arming_and_2_s_after_landing(wire):
    assert wire.hold(ENGAGE, 2, until=lambda: wire.now.armed)
    armed = wire.clock()
    assert wire.hold(HOVER, 12, until=lambda: not wire.now.armed)
    assert wire.clock() - armed == pytest.approx(10, abs=0.2)
    assert wire.reconnect().take_off().hold(DESCEND, 15, until=lambda: wire.now.landed)
    landed = wire.clock()
    assert wire.hold(DESCEND, 3, until=lambda: not wire.now.armed)
    assert wire.clock() - landed == pytest.approx(2, abs=0.2)


def test_on_a_fast_deck_the_land_detector_never_fires_and_a_plain_disarm_is_refused(wire):
    autopilot = Autopilot(wire.mission.for_autopilot(), wire.capabilities)
    while (decision := autopilot.step(wire.observe())).mode != "touchdown":
        assert decision.outcome is None
        wire.act(decision)
    velocity = wire.truth().pad_velocity[:2]
    wire.hold(Command(velocity, climb_rate=-0.7, request=Request.DISARM), 1.8)
    assert height(wire) == pytest.approx(0.65, abs=0.03)
    assert wire.now.armed
    assert not wire.now.landed


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.slow
def test_mavsdk_arms_flies_and_lands_it():
    from mavsdk import ComponentType, Configuration, Mavsdk
    from mavsdk.plugins.action import Action
    from mavsdk.plugins.offboard import Offboard, VelocityNedYaw
    from mavsdk.plugins.telemetry import Telemetry

    mission = load_mission("px4", {"sim.camera.rate": 1, "sim.platform.lead": 100})
    station = Configuration.create_with_component_type(ComponentType.COMPANION_COMPUTER)
    with EmulatorProcess(mission) as emulator, Mavsdk(station) as sdk:
        sdk.add_any_connection(emulator.reach.link.replace(":", "://", 1))
        system = sdk.first_autopilot(10)
        action, offboard, telemetry = Action(system), Offboard(system), Telemetry(system)
        telemetry.set_rate_position_velocity_ned(20)
        wait_for(telemetry.health_all_ok)
        action.arm()
        action.takeoff()
        wait_for(lambda: telemetry.position().relative_altitude_m > 1.5)

        offboard.set_velocity_ned(VelocityNedYaw(2.0, 0.0, 0.0, 90.0))
        offboard.start()
        wait_for(lambda: telemetry.position_velocity_ned().position.north_m > 4)
        east, north, _ = emulator.truth().world_from_body.position
        assert north > 3.5 > 1.5 > abs(east)
        assert yaw_of(emulator.truth().world_from_body.rotation) == pytest.approx(0, abs=0.25)
        assert telemetry.attitude_euler().yaw_deg == pytest.approx(90, abs=15)
        assert telemetry.flight_mode().name == "OFFBOARD"

        offboard.stop()
        wait_for(lambda: abs(telemetry.position_velocity_ned().velocity.north_m_s) < 0.3)
        action.land()
        wait_for(lambda: not telemetry.armed())
        assert emulator.finish().score.verdict == "safe"
