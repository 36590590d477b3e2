"""A connected vehicle with its camera and tracker, and the emulator behind them if there is one."""

import time
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING

from alight.configs.mission import Mission
from alight.errors import InputError
from alight.runtime.live.tracking import Tracking
from alight.vehicles.cameras.sources import open_source
from alight.vehicles.registry import find_vehicle
from alight.vehicles.vehicle import Camera

if TYPE_CHECKING:
    from alight.sim.emulators.process import EmulatorProcess


class Aircraft:
    def __init__(self, mission: Mission, seed: int = 0, *, emulate: bool = False) -> None:
        """Connects without arming. When emulating, the mission's own link and source are never opened."""
        adapter = find_vehicle(mission.vehicle.kind)
        self.emulator: EmulatorProcess | None = None
        self.camera: Camera | None = None
        self._epoch = time.monotonic()
        with ExitStack() as parts:
            self.tracking = parts.enter_context(closing(Tracking(lambda: self.camera, mission)))
            if emulate:
                self.emulator = parts.enter_context(_start_emulator(mission, seed))
                mission, self._epoch = self.emulator.mission, self.emulator.epoch
            self.mission = mission
            self.vehicle = parts.enter_context(closing(adapter(mission.for_autopilot(), self.clock)))
            if source := mission.camera.source:
                size = (mission.camera.calibration.width, mission.camera.calibration.height)
                self.camera = parts.enter_context(closing(open_source(source, size, self.clock)))
            self.vehicle.open()
            self.camera = self.camera or parts.enter_context(closing(self._own_camera()))
            self._parts = parts.pop_all()
        stated = mission.vehicle.response.model_dump(exclude_none=True)
        self.capabilities = replace(self.vehicle.capabilities, **stated)

    def clock(self) -> float:
        return time.monotonic() - self._epoch

    def _own_camera(self) -> Camera:
        camera = self.vehicle.open_camera()
        if camera is None:
            raise InputError(
                f"camera.source must be set: {self.mission.vehicle.kind} has no video of its own"
            )
        return camera

    def close(self) -> None:
        self._parts.close()


def _start_emulator(mission: Mission, seed: int) -> "EmulatorProcess":
    from alight.sim.emulators.process import EmulatorProcess

    return EmulatorProcess(mission, seed)
