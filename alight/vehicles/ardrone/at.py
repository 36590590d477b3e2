"""The AR.Drone's text commands."""

import struct
from typing import NamedTuple

from alight.vehicles.parrot.piloting import Deflection

NEUTRAL_TRIMS = 0x11540000
FLY_BIT = 1 << 9
EMERGENCY_BIT = 1 << 8
"""A toggle: it cuts the motors in flight, and clears an emergency on the ground."""


class AtCommand(NamedTuple):
    name: str
    arguments: tuple[int | float | str, ...] = ()

    def encode(self, sequence: int) -> bytes:
        return f"AT*{self.name}={','.join(map(_argument, (sequence, *self.arguments)))}\r".encode()


def _argument(value: int | float | str) -> str:
    if isinstance(value, float):  # Sent as the integer that has the same 32 bits.
        return str(struct.unpack("<i", struct.pack("<f", value))[0])
    return f'"{value}"' if isinstance(value, str) else str(value)


FLY = AtCommand("REF", (NEUTRAL_TRIMS | FLY_BIT,))
LAND = AtCommand("REF", (NEUTRAL_TRIMS,))
TOGGLE_EMERGENCY = AtCommand("REF", (NEUTRAL_TRIMS | EMERGENCY_BIT,))
FLAT_TRIM = AtCommand("FTRIM")
RESET_WATCHDOG = AtCommand("COMWDG")
CLEAR_ACKNOWLEDGEMENT = AtCommand("CTRL", (5, 0))


def steering(deflection: Deflection) -> AtCommand:
    """Unlike the Bebop's, pitch is negative forward, and climb comes before yaw."""
    sticks = (deflection.right, -deflection.forward, deflection.up, deflection.clockwise)
    return AtCommand("PCMD", (int(deflection.tilting), *(stick + 0.0 for stick in sticks)))
