"""What both Parrot adapters must do against their emulators, in real time."""

import math
import time
from contextlib import closing

import pytest

from alight.frames import direction, horizontal, wrap_angle, yaw_of
from alight.messages import Command, Request
from alight.vehicles.parrot.piloting import HOVER, Phase
from tests.vehicles.parrot.bench import command_until, connected, emulating, engage, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(params=["ardrone", "bebop"])
def name(request):
    if request.param == "bebop":
        pytest.importorskip("pyparrot")
    return request.param


def test_every_stick_moves_the_true_vehicle_the_right_way_and_none_is_left_held(name, capfd):
    with emulating(name) as emulator, connected(emulator) as vehicle:
        start = engage(vehicle)
        north_east_and_up = Command(acceleration=(0.6, 1.2), climb_rate=0.4, yaw_rate=0.3)
        sample = command_until(vehicle, north_east_and_up, lambda sample: sample.time > start.time + 2)
        truth = emulator.world.truth()
        assert horizontal(truth.velocity) / abs(horizontal(truth.velocity)) == pytest.approx(
            direction(math.atan2(1.2, 0.6)), abs=0.3
        )
        assert truth.velocity[2] == pytest.approx(0.4, abs=0.2)
        assert 0.3 < wrap_angle(yaw_of(truth.world_from_body.rotation) - yaw_of(start.world_from_body)) < 0.9
        assert sample.velocity == pytest.approx(truth.velocity, abs=0.5)
        assert sample.position == pytest.approx(truth.world_from_body.position, abs=0.6)

        wait_until(lambda: emulator.flight.sticks == HOVER)
        command_until(vehicle, Command(request=Request.STOP_MOTORS), lambda sample: not sample.armed)
        assert not emulator.world.armed
        assert emulator.world.referee.stopped_at is not None
    assert capfd.readouterr().out == ""


def test_a_landing_can_be_cancelled_and_closing_centres_the_sticks(name):
    with emulating(name) as emulator:
        with connected(emulator) as vehicle:
            engage(vehicle)
            for command, phase in [
                (Command(request=Request.LAND), Phase.LANDING),
                (Command(acceleration=(1, 0), climb_rate=0.5), Phase.FLYING),
            ]:
                command_until(vehicle, command, lambda _, phase=phase: emulator.flight.phase is phase)
            assert emulator.flight.sticks.tilting
        closed_at = time.monotonic()
        wait_until(lambda: emulator.flight.sticks == HOVER)
        assert time.monotonic() - closed_at < 1.9  # Sooner than either vehicle would notice a lost link.


def test_the_video_shows_the_view_below_at_the_lenses_size(name):
    with emulating(name, video=True) as emulator, connected(emulator) as vehicle:
        engage(vehicle)
        with closing(vehicle.open_camera()) as camera:
            image = wait_until(lambda: camera.newest(0.1)).image
        lens = emulator.mission.camera.calibration
        assert image.shape == (lens.height, lens.width)
        assert image.std(axis=0).mean() > 2  # The view ahead has identical rows.


def test_a_dead_link_gives_no_telemetry_and_blocks_nothing(name):
    with emulating(name) as emulator, connected(emulator) as vehicle:
        command_until(vehicle, None, lambda _: True)
        emulator.exchange = lambda: None
        time.sleep(0.3)
        vehicle.read()
        for _ in range(
            275 if name == "bebop" else 25
        ):  # After 5 s, plain pyparrot repeats its last datagram.
            vehicle.send(Command(request=Request.ENGAGE))
            assert not vehicle.read().telemetry
            time.sleep(0.02)


def test_a_flight_that_ends_during_the_take_off_does_not_leave_the_vehicle_hovering(name):
    with emulating(name) as emulator:
        with connected(emulator) as vehicle:
            command_until(vehicle, Command(request=Request.ENGAGE), lambda sample: sample.position[2] > 0.2)
        wait_until(lambda: emulator.flight.phase is Phase.GROUNDED)
        assert not emulator.world.cut_short
