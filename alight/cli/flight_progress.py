"""Shows a flight from a thread of its own, so that a stuck terminal never delays a command."""

import shutil
import sys
from collections import deque
from contextlib import suppress
from threading import Event, Thread

from alight.frames import horizontal
from alight.messages import Decision, Observation
from alight.records.report.wording import short_mode

REFRESH_PERIOD = 0.1
PATIENCE_AT_CLOSE = 2.0
CLEAR_LINE = "\r\x1b[K"


class Progress:
    """A listener: a line for each change of mode and, on a terminal, one that follows the flight."""

    def __init__(self) -> None:
        self._start: float | None = None
        self._latest: tuple[float, Decision] | None = None
        self._lines: deque[str] = deque()
        self._closed = Event()
        self._thread = Thread(target=self._show, name="alight-progress", daemon=True)
        self._thread.start()

    def __call__(self, observation: Observation, decision: Decision, *_: object) -> None:
        self._start = observation.time if self._start is None else self._start
        time = observation.time - self._start
        if change := decision.transition:
            self._lines.append(f"{_time_and_mode(time, change.target)}{change.reason}\n")
        self._latest = None if decision.outcome else (time, decision)

    def close(self) -> None:
        self._latest = None
        self._closed.set()
        self._thread.join(PATIENCE_AT_CLOSE)

    def _show(self) -> None:
        closed, status = False, ""
        with suppress(OSError):
            while not closed:
                closed = self._closed.wait(REFRESH_PERIOD)
                text = CLEAR_LINE if status else ""
                while self._lines:
                    text += self._lines.popleft()
                latest = self._latest
                status = _status(*latest) if latest and sys.stderr.isatty() else ""
                print(
                    text + status[: shutil.get_terminal_size().columns - 1],
                    end="",
                    file=sys.stderr,
                    flush=True,
                )


def _time_and_mode(time: float, mode: str) -> str:
    return f"{time:7.1f} s  {short_mode(mode):<20}"


def _status(time: float, decision: Decision) -> str:
    line = _time_and_mode(time, decision.mode)
    if vehicle := decision.vehicle:
        line += f"{vehicle.position[2]:.1f} m up, {abs(horizontal(vehicle.velocity)):.1f} m/s"
        if pad := decision.pad:
            line += f", pad {abs(horizontal(pad.position) - horizontal(vehicle.position)):.2f} m aside"
    return line
