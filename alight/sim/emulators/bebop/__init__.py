"""A Bebop 2 on loopback."""

from alight.sim.emulators.bebop.emulator import BebopEmulator

__all__ = ["BebopEmulator"]
