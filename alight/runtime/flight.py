"""One recorded flight, simulated or real: `alight.fly`."""

import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

import alight
from alight.configs.loading import load_mission
from alight.configs.mission import Mission
from alight.errors import InputError
from alight.messages import Observation, Outcome, Score, Transition
from alight.mission.autopilot import Autopilot
from alight.records.folders import fresh_folder
from alight.records.log.reader import LOG_NAME, open_log
from alight.records.log.topics import Finish, Start
from alight.records.recorder import Recorder
from alight.records.report.flight_report import REPORT_NAME, write_report
from alight.records.report.wording import verdict
from alight.runtime.interruption import Interruption
from alight.runtime.loop import Listener, SticksSource, run_flight
from alight.runtime.rig import Rig
from alight.sim.airframe import is_simulated
from alight.vehicles.vehicle import Finding

VIDEO_NAME = "flight.mp4"
MOST_CATCHING_UP = 0.1
Kind = Literal["simulated", "emulated", "real"]
Confirm = Callable[[list[Finding]], bool]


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

    @property
    def succeeded(self) -> bool:
        """It landed on the pad, or flew its script to the end, and did not crash."""
        return verdict(self.outcome, self.reason, self.truth).tone == "good"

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


def fly(
    mission: str | Path | Mission = "rover",
    overrides: Mapping[str, object] | None = None,
    *,
    seed: int = 0,
    out: str | Path | None = None,
    video: bool = False,
    view: bool | Callable[[str], object] = False,
    emulate: bool = False,
    shadow: bool = False,
    yes: bool = False,
    on_findings: Callable[[list[Finding]], object] | None = None,
    listeners: Iterable[Listener] = (),
    sticks: SticksSource | None = None,
    real_time: bool = False,
    interruption: Interruption | None = None,
) -> Flight:
    """Flies a mission, and writes its log and report.

    A real vehicle arms once its preflight check has passed and, without `yes`, the user has agreed.
    `view` serves the live page; as a function, it is told the page's address. `real_time` holds a
    simulation to the clock, as `view` does.
    """
    mission = load_mission(mission, overrides)
    kind = _kind_of_flight(mission, emulate, shadow)
    listeners = list(listeners)
    interruption = interruption or Interruption(1 if shadow else None if kind == "real" else 2)
    confirm = partial(_confirm, mission, on_findings, kind == "real" and not (yes or shadow))
    with ExitStack() as resources:
        if view:
            listeners.append(_open_view(mission, view, resources))
        if kind == "simulated" and (real_time or view):
            listeners.append(_Pace())
        rig = _open_rig(mission, seed, kind, shadow, confirm)
        with ExitStack() as on_failure:
            on_failure.callback(rig.close)
            autopilot = Autopilot(mission.for_autopilot(), rig.capabilities)
            folder = fresh_folder(out, mission.name, (LOG_NAME, REPORT_NAME, VIDEO_NAME))
            started = datetime.now().astimezone().isoformat(timespec="seconds")
            settings = mission.model_dump(mode="json")
            start = Start(settings, rig.capabilities, seed, kind, started, alight.__version__, shadow)
            recorder = _open_recorder(folder, start, mission, video)
            on_failure.pop_all()
        resources.enter_context(interruption.on_signals())
        try:
            ending = run_flight(
                rig, autopilot, [recorder, *listeners], sticks=sticks, interruption=interruption
            )
        except BaseException as error:
            recorder.close(Finish(Outcome.FAILED, f"the program stopped: {error!r}"))
            raise
        warnings = [
            *ending.warnings,
            *recorder.close(Finish(ending.outcome, ending.reason, ending.score, ending.warnings)),
        ]
        report = _try_report(folder, warnings)
    return Flight(
        outcome=ending.outcome,
        reason=ending.reason,
        states=ending.states,
        transitions=ending.transitions,
        flight_s=ending.flight_s,
        log=folder / LOG_NAME,
        report=report,
        video=folder / VIDEO_NAME if (folder / VIDEO_NAME).exists() else None,
        truth=ending.score,
        warnings=tuple(warnings),
    )


def _kind_of_flight(mission: Mission, emulate: bool, shadow: bool) -> Kind:
    if is_simulated(mission.vehicle.kind):
        if emulate or shadow:
            raise InputError(
                f"--{'emulate' if emulate else 'shadow'} is for real kinds of vehicle, such as px4, "
                f"and vehicle.kind is '{mission.vehicle.kind}', which is simulated already"
            )
        return "simulated"
    return "emulated" if emulate else "real"


def _confirm(
    mission: Mission,
    on_findings: Callable[[list[Finding]], object] | None,
    ask: bool,
    findings: list[Finding],
) -> bool:
    if on_findings:
        on_findings(findings)
    if not ask:
        return True
    question = f"Arm the {mission.vehicle.kind} and fly '{mission.name}'? [y/N] "
    print(question, end="", file=sys.stderr, flush=True)
    if not (answer := sys.stdin.readline()):
        raise InputError("nobody answered, so nothing was armed; --yes skips the question")
    return answer.strip().lower() in ("y", "yes")


def _open_rig(mission: Mission, seed: int, kind: Kind, shadow: bool, confirm: Confirm) -> Rig:
    if kind == "simulated":
        from alight.runtime.simulated import SimulatedRig

        return SimulatedRig(mission, seed)
    from alight.runtime.live import open_live_rig

    return open_live_rig(mission, seed, emulate=kind == "emulated", shadow=shadow, confirm=confirm)


def _open_view(mission: Mission, view: bool | Callable[[str], object], resources: ExitStack) -> Listener:
    from alight.records.live_view import LiveView

    page = LiveView(mission)
    resources.callback(page.close)
    (view if callable(view) else print)(page.url)
    return page.show


def _open_recorder(folder: Path, start: Start, mission: Mission, video: bool) -> Recorder:
    try:
        return Recorder(
            folder / LOG_NAME, start, mission.camera.calibration, folder / VIDEO_NAME if video else None
        )
    except OSError as error:
        raise InputError(f"cannot write {folder / LOG_NAME}: {error.strerror}") from None


def _try_report(folder: Path, warnings: list[str]) -> Path | None:
    """The flight has happened, so a report that fails must not hide its result."""
    try:
        write_report(open_log(folder / LOG_NAME), folder / REPORT_NAME)
    except Exception as error:
        warnings.append(f"there is no report: {error}")
        return None
    return folder / REPORT_NAME


class _Pace:
    """A listener that holds a simulation to the wall clock. After a stall it does not race to catch up."""

    def __init__(self) -> None:
        self._lead = -float("inf")

    def __call__(self, observation: Observation, *_: object) -> None:
        now = time.monotonic()
        self._lead = max(self._lead, now - observation.time - MOST_CATCHING_UP)
        time.sleep(max(0.0, observation.time + self._lead - now))
