"""The frames that a flight log kept, with the camera and the pad of that flight."""

from collections.abc import Generator
from pathlib import Path

from alight.errors import InputError
from alight.records.log.reader import open_log
from alight.vehicles.footage.footage import Footage, Picture


class Recording(Footage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._log = open_log(path)
        self.calibration = self._log.mission.camera.calibration
        self.pad = self._log.mission.pad

    def _read(self) -> Generator[Picture, None, None]:
        start, time = None, 0.0
        for frame in self._log.frames():
            start = frame.arrival_time if start is None else start
            time = frame.arrival_time - start
            yield Picture(frame.index, time, frame.image)
        if start is None:
            raise InputError(f"{self.path}: this flight had no camera frames to keep")
        if self._log.ending() is None:
            self.faults.append(f"The log is truncated: it breaks off at {time:.2f} s.")
