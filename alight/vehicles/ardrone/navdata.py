"""The AR.Drone's telemetry packets: a header, tagged options, and a checksum."""

import math
import struct
from dataclasses import dataclass
from enum import IntEnum, IntFlag

from alight.frames import GRAVITY, Quaternion, Vec3, direction, spatial, yaw_of
from alight.vehicles.parrot.piloting import from_compass_angles

MAGIC = (0x55667788, 0x55667789)
WAKE_UP = b"\x01\x00\x00\x00"
HEADER = struct.Struct("<4I")
OPTION_HEADER = struct.Struct("<HH")
CLOCK_MICROSECOND_BITS = 21
CLOCK_WRAP = 2048.0
MILLIDEGREE = math.radians(0.001)
MILLI_G = GRAVITY / 1000


class Option(IntEnum):
    DEMO = 0
    TIME = 1
    PHYSICAL = 3
    ALTITUDE = 10
    CHECKSUM = 0xFFFF


LAYOUTS = {
    Option.DEMO: struct.Struct("<2I3fi2f"),  # control state, battery; pitch, roll, yaw; altitude; vx, vy
    Option.TIME: struct.Struct("<I"),
    Option.PHYSICAL: struct.Struct("<6x3f"),  # accelerometer, forward-right-down
    Option.ALTITUDE: struct.Struct("<4xf"),  # speed of descent; the demo option's stays zero
    Option.CHECKSUM: struct.Struct("<I"),
}
WANTED_OPTIONS = sum(1 << option for option in LAYOUTS if option is not Option.CHECKSUM)


class State(IntFlag):
    FLYING = 1 << 0
    CONFIG_ACKNOWLEDGED = 1 << 6
    CAMERA_READY = 1 << 7
    DEMO_MODE = 1 << 10
    BOOTSTRAP = 1 << 11
    MOTOR_FAULT = 1 << 12
    LINK_LOST = 1 << 13
    SOFTWARE_FAULT = 1 << 14
    LOW_BATTERY = 1 << 15
    USER_EMERGENCY = 1 << 16
    COMPASS_UNCALIBRATED = 1 << 18
    EXCESS_ANGLE = 1 << 19
    TOO_WINDY = 1 << 20
    SONAR_DEAF = 1 << 21
    CUT_OUT = 1 << 22
    WATCHDOG = 1 << 30
    EMERGENCY = 1 << 31


class ControlState(IntEnum):
    LANDED = 2
    FLYING = 3
    HOVERING = 4
    TAKING_OFF = 6
    SETTLING = 7
    LANDING = 8
    FLIPPING = 9


@dataclass(frozen=True, slots=True)
class Motion:
    """The options that a flight needs, in alight's frames and units."""

    stamp: float
    """Seconds on the vehicle's clock, which wraps at `CLOCK_WRAP`."""
    control_state: int
    battery: float
    world_from_body: Quaternion
    velocity: Vec3
    altitude: float | None
    """None where the vehicle says zero, as it does on and just above the ground."""
    specific_force: Vec3


@dataclass(frozen=True, slots=True)
class Navdata:
    state: int
    sequence: int
    motion: Motion | None
    """None until the vehicle has been configured to send all of it."""


def parse_navdata(packet: bytes) -> Navdata | None:
    """None for anything that is not a whole, undamaged packet."""
    try:
        magic, state, sequence, _ = HEADER.unpack_from(packet)
        options = _read_options(packet) if magic in MAGIC else None
    except struct.error:
        return None
    if options is None:
        return None
    return Navdata(state, sequence, _motion(options) if len(options) == len(LAYOUTS) else None)


def _read_options(packet: bytes) -> dict[int, tuple[float, ...]] | None:
    options: dict[int, tuple[float, ...]] = {}
    offset = HEADER.size
    while True:
        tag, size = OPTION_HEADER.unpack_from(packet, offset)
        if size < OPTION_HEADER.size:
            return None
        if layout := LAYOUTS.get(tag):
            options[tag] = layout.unpack_from(packet[offset : offset + size], OPTION_HEADER.size)
            if not all(map(math.isfinite, options[tag])):
                return None
        if tag == Option.CHECKSUM:
            return options if options[tag] == (sum(packet[:offset]),) else None
        offset += size


def _motion(options: dict[int, tuple[float, ...]]) -> Motion:
    control, battery, pitch, roll, yaw, altitude, forward, right = options[Option.DEMO]
    seconds, microseconds = divmod(options[Option.TIME][0], 1 << CLOCK_MICROSECOND_BITS)
    force_forward, force_right, force_down = options[Option.PHYSICAL]
    world_from_body = from_compass_angles(roll * MILLIDEGREE, pitch * MILLIDEGREE, yaw * MILLIDEGREE)
    over_ground = complex(forward, -right) * direction(yaw_of(world_from_body))
    return Motion(
        stamp=seconds + microseconds / 1e6,
        control_state=int(control) >> 16,
        battery=min(battery / 100, 1.0),
        world_from_body=world_from_body,
        velocity=spatial(over_ground / 1000, -options[Option.ALTITUDE][0] / 1000),
        altitude=altitude / 1000 if altitude else None,
        specific_force=(force_forward * MILLI_G, -force_right * MILLI_G, -force_down * MILLI_G),
    )
