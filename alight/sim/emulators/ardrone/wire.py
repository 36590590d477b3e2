"""The vehicle's side of the AR.Drone's formats: it reads AT commands, and writes navdata and PaVE."""

import re
import struct
from collections.abc import Iterator

from alight.frames import direction, horizontal, yaw_of
from alight.vehicles.ardrone import navdata, pave
from alight.vehicles.ardrone.navdata import MILLI_G, MILLIDEGREE, ControlState, Option
from alight.vehicles.parrot.piloting import Phase, Report, to_compass_angles

AT_COMMAND = re.compile(r"AT\*([A-Z_]+)=(\d{1,10})((?:,[^\r]*)?)\r")
AT_ARGUMENT = re.compile(r',(?:"([^"]*)"|([^,]*))')
LONGEST_AT_DATAGRAM = 1024
OPTION_SIZES = {
    Option.DEMO: 148,
    Option.TIME: 8,
    Option.PHYSICAL: 46,
    Option.ALTITUDE: 56,
    Option.CHECKSUM: 8,
}
SONAR_MINIMUM = 0.22
PAVE_VERSION = 2
PAVE_HEADER_SIZE = 68
MACROBLOCK = 16

CONTROL_STATES = {
    Phase.TAKING_OFF: ControlState.TAKING_OFF,
    Phase.FLYING: ControlState.FLYING,
    Phase.LANDING: ControlState.LANDING,
}


def at_commands(datagram: bytes) -> Iterator[tuple[str, int, list[str]]]:
    """The name, sequence number and arguments of each command that ends in a carriage return."""
    for name, sequence, arguments in AT_COMMAND.findall(datagram[:LONGEST_AT_DATAGRAM].decode("latin-1")):
        yield name, int(sequence), [quoted or bare for quoted, bare in AT_ARGUMENT.findall(arguments)]


def stick(argument: str) -> float:
    value: float = struct.unpack("<f", struct.pack("<i", int(argument)))[0]
    if not -1 <= value <= 1:
        raise ValueError("beyond full stick")
    return value


def navdata_packet(state: int, sequence: int, wanted: int, report: Report, stamp: float) -> bytes:
    """`wanted` has a bit for each option's tag."""
    packet = navdata.HEADER.pack(navdata.MAGIC[0], state, sequence, 0)
    packet += b"".join(_option(tag, values) for tag, values in _values(report, stamp) if wanted >> tag & 1)
    return packet + _option(Option.CHECKSUM, (sum(packet),))


def _option(tag: Option, values: tuple[float, ...]) -> bytes:
    size = OPTION_SIZES[tag]
    return (navdata.OPTION_HEADER.pack(tag, size) + navdata.LAYOUTS[tag].pack(*values)).ljust(size, b"\0")


def _values(report: Report, stamp: float) -> Iterator[tuple[Option, tuple[float, ...]]]:
    control_state = CONTROL_STATES.get(report.phase, ControlState.LANDED)
    roll, pitch, yaw = (angle / MILLIDEGREE for angle in to_compass_angles(report.world_from_body))
    speed = horizontal(report.velocity) / direction(yaw_of(report.world_from_body)) * 1000
    altitude = report.altitude or 0.0
    measured = report.phase in CONTROL_STATES and altitude > SONAR_MINIMUM
    charge, height = round((report.battery or 0.0) * 100), round(altitude * 1000) if measured else 0
    yield Option.DEMO, (control_state << 16, charge, pitch, roll, yaw, height, speed.real, -speed.imag)
    seconds, fraction = divmod(stamp % navdata.CLOCK_WRAP, 1)
    yield Option.TIME, (int(seconds) << navdata.CLOCK_MICROSECOND_BITS | int(fraction * 1e6),)
    forward, left, up = report.specific_force or (0.0, 0.0, 0.0)
    yield Option.PHYSICAL, (forward / MILLI_G, -left / MILLI_G, -up / MILLI_G)
    yield Option.ALTITUDE, (-report.velocity[2] * 1000,)


def pave_packet(payload: bytes, is_key: bool, number: int, size: tuple[int, int], time: float) -> bytes:
    coded_size = (-(-side // MACROBLOCK) * MACROBLOCK for side in size)
    header = pave.HEADER.pack(
        *(pave.SIGNATURE, PAVE_VERSION, pave.H264, PAVE_HEADER_SIZE, len(payload), *coded_size, *size),
        *(number, round(time * 1000), pave.IDR_FRAME if is_key else pave.P_FRAME),
    )
    return header.ljust(PAVE_HEADER_SIZE, b"\0") + payload
