import time
from contextlib import closing

import pytest

from alight.frames import direction, horizontal, yaw_of
from alight.sim.emulators.ardrone.firmware import Firmware, factory_limits
from alight.vehicles.ardrone.navdata import State
from alight.vehicles.parrot.piloting import HOVER, Phase
from tests.vehicles.parrot.bench import emulating, wait_until


class Parked:
    phase, sticks, limits = Phase.GROUNDED, HOVER, factory_limits()


@pytest.fixture
def firmware():
    return Firmware(Parked())


def test_commands_need_a_carriage_return_and_a_rising_number(firmware):
    tilt = b",1,0,1056964608,0,0"
    assert firmware.receive(b"AT*PCMD=5" + tilt + b"\n", 0) == 0
    assert firmware.receive(b"AT*PCMD=5" + tilt + b"\rAT*PCMD=6" + tilt + b"\r", 0) == 2
    assert firmware.receive(b"AT*PCMD=6" + tilt + b"\r", 0) == 0
    assert firmware.receive(b"AT*PCMD=1" + tilt + b"\r", 0) == 1
    assert firmware.flight.sticks.forward == -0.5


@pytest.mark.parametrize("bad", [b"1,0,0", b"1,x,0,0,0", b"1,2143289344,0,0,0", b"1,99999999999,0,0,0"])
def test_malformed_sticks_are_ignored(firmware, bad):
    assert firmware.receive(b"AT*PCMD=1," + bad + b"\r", 0) == 0
    assert firmware.flight.sticks == HOVER


def test_a_video_key_without_the_ids_is_acknowledged_but_ignored(firmware):
    firmware.receive(b'AT*CTRL=1,5,0\rAT*CONFIG=2,"video:video_channel","1"\r', 0)
    assert firmware.state & State.CONFIG_ACKNOWLEDGED
    assert not firmware.shows_bottom_camera


def test_silence_trips_the_watchdog_and_then_ends_the_tilt(firmware):
    firmware.receive(b"AT*PCMD=1,1,0,1056964608,0,0\r", 0)
    firmware.watch_link(0.06)
    assert firmware.state & State.WATCHDOG
    assert firmware.flight.sticks.tilting
    firmware.watch_link(2.1)
    assert firmware.flight.sticks == HOVER


@pytest.mark.slow
def test_pyardrone_flies_it():
    pyardrone = pytest.importorskip("pyardrone")

    class Client(pyardrone.HelperMixin, pyardrone.ARDroneBase):
        pass

    with emulating("ardrone") as emulator:
        ports = emulator.reach.options
        drone = Client(host="127.0.0.1", at_port=ports["command_port"], navdata_port=ports["navdata_port"])
        with closing(drone):
            wait_until(drone.navdata_ready.is_set)
            assert drone.state.navdata_bootstrap
            drone.send(pyardrone.at.CONFIG("general:navdata_demo", False))
            wait_until(lambda: hasattr(drone.navdata, "altitude"))
            wait_until(lambda: drone.navdata.demo.ctrl_state >> 16 == 3, drone.takeoff)
            assert drone.state.fly_mask

            wait_until(
                lambda: drone.navdata.demo.vx > 1000, lambda: drone.move(forward=0.5, right=0.25, up=1)
            )
            truth, demo = emulator.world.truth(), drone.navdata.demo
            along_nose = horizontal(truth.velocity) / direction(yaw_of(truth.world_from_body.rotation))
            assert along_nose == pytest.approx(1 - 0.5j, abs=0.3)
            assert (demo.theta, demo.phi, demo.vy) == pytest.approx((-6000, 3000, 500), rel=0.4)
            assert drone.navdata.altitude.altitude_vz < -400

            until = time.monotonic() + 4
            wait_until(lambda: time.monotonic() > until, lambda: (drone.hover(), drone._move(gaz=1)))
            assert drone.navdata.demo.altitude == pytest.approx(3000, abs=200)
            drone.hover()
            wait_until(lambda: not drone.state.fly_mask, drone.land)
        assert not emulator.world.armed
        assert not emulator.world.cut_short
