"""The emulator of each kind of vehicle."""

from alight.errors import InputError
from alight.plugins import find_class
from alight.sim.emulators.emulator import Emulator
from alight.vehicles.registry import find_vehicle

BUILT_IN = {
    "px4": "alight.sim.emulators.mavlink.px4:Px4Emulator",
    "ardupilot": "alight.sim.emulators.mavlink.ardupilot:ArduPilotEmulator",
    "bebop": "alight.sim.emulators.bebop:BebopEmulator",
    "ardrone": "alight.sim.emulators.ardrone:ArDroneEmulator",
    "ros2": "alight.sim.emulators.ros2:Ros2Emulator",
}


def find_emulator(kind: str) -> type[Emulator]:
    name = find_vehicle(kind).emulator or BUILT_IN.get(kind)
    if name is None:
        raise InputError(f"vehicle.kind: '{kind}' has no emulator; these have one: {', '.join(BUILT_IN)}")
    return find_class("vehicle.kind", name, {}, base=Emulator)
