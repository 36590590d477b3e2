"""An emulator on a thread of the test's own process, where its state can be read and spoiled."""

import threading
import time
from contextlib import closing, contextmanager

from alight.configs.loading import load_mission
from alight.messages import Authority, Command, Request
from alight.sim.emulators.registry import find_emulator
from alight.vehicles.registry import find_vehicle

PATIENCE = 20.0
CALM = {"sim.wind.speed": 0, "sim.platform.lead": 25}


@contextmanager
def emulating(name, overrides=None, video=False):
    emulator = find_emulator(name)(load_mission(name, CALM | (overrides or {})), 0, True)
    emulator.world.camera.blind = not video
    done = threading.Event()
    thread = threading.Thread(target=emulator.run, args=(lambda: not done.is_set(),))
    thread.start()
    try:
        yield emulator
    finally:
        done.set()
        thread.join()
        emulator.close()


@contextmanager
def connected(emulator):
    mission = emulator.reach.rewire(emulator.mission)
    with closing(find_vehicle(mission.vehicle.kind)(mission.for_autopilot(), time.monotonic)) as vehicle:
        vehicle.open()
        yield vehicle


def wait_until(condition, meanwhile=lambda: None):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        meanwhile()
        time.sleep(0.02)
    return result


def command_until(vehicle, command, condition):
    """Returns the first telemetry that meets the condition."""
    return wait_until(
        lambda: next(filter(condition, vehicle.read().telemetry), None),
        lambda: command and vehicle.send(command),
    )


def engage(vehicle):
    command = Command(velocity=(0, 0), request=Request.ENGAGE)
    return command_until(vehicle, command, lambda sample: sample.authority is Authority.OURS)
