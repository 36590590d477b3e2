"""An AR.Drone 2.0 on loopback."""

from alight.sim.emulators.ardrone.emulator import ArDroneEmulator

__all__ = ["ArDroneEmulator"]
