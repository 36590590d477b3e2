"""What a recorded flight leaves behind: its folder of records, and the result that points to them."""

from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import alight
from alight.configs.mission import Mission
from alight.configs.passwords import without_passwords
from alight.errors import InputError
from alight.messages import Capabilities, Outcome, Score, Transition
from alight.records.folders import fresh_folder
from alight.records.log.reader import LOG_NAME, open_log
from alight.records.log.topics import Finish, Kind, Start
from alight.records.page import Badge
from alight.records.recorder import Recorder
from alight.records.report.flight_report import REPORT_NAME, write_report
from alight.records.report.wording import verdict
from alight.runtime.loop import Ending

VIDEO_NAME = "flight.mp4"


@dataclass(frozen=True, slots=True)
class Flight:
    outcome: Outcome
    reason: str
    states: tuple[str, ...]
    transitions: tuple[Transition, ...]
    flight_s: float
    log: Path
    report: Path | None
    """None if it could not be written; `warnings` then says why."""
    video: Path | None
    truth: Score | None
    """The simulator's verdict. A real flight has none."""
    warnings: tuple[str, ...]
    verdict: Badge

    @property
    def succeeded(self) -> bool:
        """It landed on the pad or finished its script, and did not crash. Or it was only to watch."""
        return self.verdict.tone == "good"

    def summary(self) -> dict[str, Any]:
        """What `alight fly --json` prints."""
        files = {"log": self.log, "report": self.report, "video": self.video}
        return {
            "outcome": self.outcome.value,
            "reason": self.reason,
            "states": list(self.states),
            "flight_s": round(self.flight_s, 3),
            **{name: path and str(path) for name, path in files.items()},
            "warnings": list(self.warnings),
            **({"truth": asdict(self.truth)} if self.truth else {}),
        }


def start_of(
    mission: Mission, capabilities: Capabilities, seed: int, kind: Kind, shadow: bool = False
) -> Start:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    settings = without_passwords(mission.model_dump(mode="json"))
    return Start(settings, capabilities, seed, kind, now, alight.__version__, shadow)


class FlightRecords:
    def __init__(self, mission: Mission, start: Start, out: str | Path | None, video: bool) -> None:
        self._shadow = start.shadow
        folder = fresh_folder(out, mission.name, (LOG_NAME, REPORT_NAME, VIDEO_NAME))
        self.log, self.report, self.video = folder / LOG_NAME, folder / REPORT_NAME, folder / VIDEO_NAME
        try:
            self.recorder = Recorder(
                self.log, start, mission.camera.calibration, self.video if video else None
            )
        except OSError as error:
            raise InputError(f"cannot write {self.log}: {error.strerror}") from None

    def close(self, ending: Ending) -> Flight:
        finish = Finish(ending.outcome, ending.reason, ending.score, ending.warnings)
        warnings = [*ending.warnings, *self.recorder.close(finish)]
        try:
            write_report(open_log(self.log), self.report)
        except Exception as error:  # The flight has happened, and nothing may hide its result.
            warnings.append(f"there is no report: {error}")
        return Flight(
            outcome=ending.outcome,
            reason=ending.reason,
            states=ending.states,
            transitions=ending.transitions,
            flight_s=ending.flight_s,
            log=self.log,
            report=self.report if self.report.exists() else None,
            video=self.video if self.video.exists() else None,
            truth=ending.score,
            warnings=tuple(warnings),
            verdict=verdict(ending.outcome, ending.reason, ending.score, self._shadow),
        )
