import socket
from contextlib import closing
from types import SimpleNamespace

import pytest

from alight.configs.mission import Mission
from alight.frames import direction, horizontal, yaw_of
from tests.vehicles.parrot.bench import emulating, wait_until

pytest.importorskip("pyparrot")

from alight.sim.emulators.bebop import BebopEmulator


def test_a_mission_that_says_nothing_of_the_simulation_gets_a_bebops_habits():
    mission = Mission(vehicle={"kind": "bebop"}, sim={"camera": {"latency": 0.33}})
    with closing(BebopEmulator(mission, 0, True)) as emulator:
        assert (emulator.world.camera.latency, emulator.world.capabilities.camera_levelled) == (0.33, True)
        assert emulator.world.capabilities.command_delay == 0.08


def confine(monkeypatch, ports):
    """pyparrot fixes its handshake port and listens on every interface. Only those addresses are changed."""

    class LoopbackSocket(socket.socket):
        def connect(self, address):
            super().connect(("127.0.0.1", ports["handshake_port"]))

        def bind(self, address):
            super().bind(("127.0.0.1", address[1]))

    module = SimpleNamespace(**{**vars(socket), "socket": LoopbackSocket})
    monkeypatch.setattr("pyparrot.networking.wifiConnection.socket", module)


@pytest.mark.slow
def test_plain_pyparrot_flies_it(monkeypatch):
    from pyparrot.Bebop import Bebop

    with emulating("bebop") as emulator:
        confine(monkeypatch, emulator.reach.options)
        drone = Bebop(drone_type="Bebop2", ip_address="127.0.0.1")
        drone.drone_connection.udp_receive_port = emulator.reach.options["telemetry_port"]
        sensors = drone.sensors.sensors_dict
        try:
            assert drone.connect(3)
            assert drone.ask_for_state_update()
            drone.set_max_tilt(10)
            drone.pan_tilt_camera(-90, 0)
            drone.safe_takeoff(20)
            assert drone.sensors.flying_state == "hovering"
            assert (sensors["MaxTiltChanged_current"], sensors["OrientationV2_tilt"]) == pytest.approx(
                (10, -83)
            )

            drone.fly_direct(roll=30, pitch=60, yaw=0, vertical_movement=30, duration=1.5)
            truth = emulator.world.truth()
            along_nose = horizontal(truth.velocity) / direction(yaw_of(truth.world_from_body.rotation))
            assert along_nose == pytest.approx(1.2 - 0.6j, abs=0.4)
            reported = (
                sensors["SpeedChanged_speedY"],
                sensors["SpeedChanged_speedX"],
                -sensors["SpeedChanged_speedZ"],
            )
            assert reported == pytest.approx(truth.velocity, abs=0.45)
            assert sensors["AttitudeChanged_pitch"] < 0 < sensors["AttitudeChanged_roll"]

            drone.fly_direct(roll=-30, pitch=-60, yaw=0, vertical_movement=0, duration=1.2)
            drone.fly_direct(roll=0, pitch=0, yaw=0, vertical_movement=0, duration=0.1)
            drone.safe_land(20)
            wait_until(drone.is_landed)
        finally:
            drone.disconnect()
        assert not emulator.world.armed
