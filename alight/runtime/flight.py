"""One recorded flight, simulated or real: `alight.fly`."""

import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from alight.configs.loading import load_mission
from alight.configs.mission import Mission
from alight.configs.passwords import without_passwords
from alight.errors import InputError
from alight.messages import Outcome
from alight.mission.autopilot import Autopilot
from alight.records.log.topics import Finish, Kind
from alight.runtime.flight_records import Flight, FlightRecords, start_of
from alight.runtime.interruption import Interruption
from alight.runtime.loop import Listener, SticksSource, run_flight
from alight.runtime.pace import Pace
from alight.runtime.rig import Rig
from alight.runtime.seeds import checked_seed
from alight.sim.airframe import is_simulated
from alight.vehicles.vehicle import Finding

Confirm = Callable[[list[Finding]], bool]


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
    mission, seed = load_mission(mission, overrides), checked_seed(seed)
    kind = _kind_of_flight(mission, emulate, shadow)
    confirm = partial(_confirm, mission, on_findings, kind == "real" and not (yes or shadow))
    interruption = interruption or Interruption(leave_after=1 if shadow else None if kind == "real" else 2)
    listeners = list(listeners)
    with ExitStack() as resources:
        if view:
            listeners.append(_open_view(mission, view, resources))
        if kind == "simulated" and (real_time or view):
            listeners.append(Pace())
        with ExitStack() as unless_flown:
            rig = _open_rig(mission, seed, kind, shadow, confirm)
            unless_flown.callback(rig.close)
            autopilot = Autopilot(mission.for_autopilot(), rig.capabilities)
            records = FlightRecords(
                mission, start_of(mission, rig.capabilities, seed, kind, shadow), out, video
            )
            resources.enter_context(interruption.on_signals())
            unless_flown.pop_all()
        try:
            listeners.insert(0, records.recorder)
            ending = run_flight(rig, autopilot, listeners, sticks=sticks, interruption=interruption)
        except BaseException as error:
            records.recorder.close(
                Finish(Outcome.FAILED, without_passwords(f"the program stopped: {error!r}"))
            )
            raise
        return records.close(ending)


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
