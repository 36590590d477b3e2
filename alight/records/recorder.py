"""Records a flight beside the control loop: the log, and the annotated video if asked."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from alight.configs.calibration import Calibration
from alight.messages import Decision, Frame, Observation, Sighting, TrueState
from alight.perception.camera import CameraModel
from alight.records.annotation import annotate, camera_for, jpeg, status_lines
from alight.records.background import Background
from alight.records.log.topics import Finish, Start
from alight.records.log.writer import LogWriter

PICTURE_PERIOD = 0.5
PICTURE_QUALITY = 85
WAITING_TICKS = 1500
WAITING_FRAMES = 16
WAITING_IN_LOCKSTEP = 20
"""A simulation would otherwise run far ahead of its log."""


class Recorder:
    """A listener of the flight loop. Only a simulated flight ever waits for it; a live one drops entries."""

    def __init__(self, log: Path, start: Start, calibration: Calibration, video: Path | None = None) -> None:
        lockstep = start.kind == "simulated"
        self._film = _Film(video, calibration) if video else None
        self._log = LogWriter(log, start)
        self._writing = Background(
            WAITING_IN_LOCKSTEP if lockstep else WAITING_TICKS, lockstep, when_idle=self._log.flush
        )
        self._encoding = Background(WAITING_FRAMES, lockstep)
        self._ticks = 0
        self._first_time = 0.0
        self._picture_due = -math.inf

    def __call__(
        self, observation: Observation, decision: Decision, frame: Frame | None, truth: TrueState | None
    ) -> None:
        if self._ticks == 0:
            self._first_time = observation.time
        self._writing.submit(partial(self._log.write_tick, self._ticks, observation, decision, truth))
        self._ticks += 1
        if decision.transition or self._film:
            self._picture_due = -math.inf
        sighting = observation.sighting
        if frame and sighting and sighting.frame == frame.index and observation.time >= self._picture_due:
            self._picture_due = observation.time + PICTURE_PERIOD
            self._encoding.submit(partial(self._keep_picture, frame, sighting, decision))

    def close(self, finish: Finish | None) -> list[str]:
        """Returns what went wrong with the records, in words for the user."""
        self._encoding.finish(lambda: None)
        warnings = self._film.close() if self._film else []
        if self._encoding.failure:
            warnings.append(f"camera frames stopped being recorded: {self._encoding.failure}")
        if self._encoding.dropped:
            warnings.append(f"{self._encoding.dropped} camera frames were left out to keep up")
        if self._writing.dropped:
            warnings.append(f"the disk was too slow, so the log lacks {self._writing.dropped} entries")
        if finish:
            finish = replace(finish, warnings=(*finish.warnings, *warnings))
        self._writing.finish(partial(self._log.finish, finish))
        self._log.close()
        if self._writing.failure:
            warnings.append(f"the log stops early: {self._writing.failure}")
        return warnings

    def _keep_picture(self, frame: Frame, sighting: Sighting, decision: Decision) -> None:
        picture = jpeg(frame.image, PICTURE_QUALITY)
        self._writing.submit(
            partial(self._log.write_picture, frame.index, frame.arrival_time, picture, sighting.tags)
        )
        if self._film:
            self._film.add(frame, sighting, status_lines(frame.arrival_time - self._first_time, decision))


class _Film:
    def __init__(self, path: Path, calibration: Calibration) -> None:
        from alight.records.video import VideoWriter

        self._writer = VideoWriter(path)
        self._calibration = calibration
        self._camera: CameraModel | None = None

    def add(self, frame: Frame, sighting: Sighting, lines: list[str]) -> None:
        if not self._writer.frames:
            self._camera = camera_for(frame, self._calibration)
        self._writer.write(annotate(frame.image, sighting, lines, self._camera), frame.arrival_time)

    def close(self) -> list[str]:
        try:
            self._writer.close()
        except Exception as error:
            return [f"the video stops early: {error}"]
        return [] if self._writer.frames else ["there is no video, because no camera frame came"]
