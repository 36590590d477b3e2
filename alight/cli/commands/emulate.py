"""`alight emulate`."""

import signal
import threading
from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.options import JsonOption, MissionArgument, SeedOption, SetOption, opened_mission
from alight.cli.output import print_json, warn
from alight.errors import FlightError

if TYPE_CHECKING:
    from alight.configs.mission import Mission
    from alight.sim.emulators.emulator import Emulator, Reach, Report


def register(app: typer.Typer) -> None:
    app.command()(emulate)


def emulate(
    mission: MissionArgument,
    assignments: SetOption = None,
    seed: SeedOption = 0,
    free_ports: Annotated[
        bool, typer.Option("--free-ports", help="Serve on free ports, not on the vehicle's customary ones.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Serve a simulated vehicle on loopback, behind its real protocol, until Ctrl-C."""
    with opened_mission(mission, assignments) as loaded:
        emulator = _start(loaded, seed, free_ports)
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with closing(emulator):
        emulator.warm_up()
        _print_reach(emulator.reach, as_json)
        warn(f"Emulating {loaded.vehicle.kind}. The platform sets out when it is armed. Ctrl-C stops.")
        emulator.run(lambda: not stop.is_set())
        _print_report(emulator.finish(), as_json)


def _start(mission: "Mission", seed: int, free_ports: bool) -> "Emulator":
    from alight.sim.emulators.registry import find_emulator

    kind = find_emulator(mission.vehicle.kind)
    try:
        return kind(mission, seed, free_ports)
    except OSError as error:
        raise FlightError(
            f"cannot serve: {error.strerror}. Is another emulator running? Try --free-ports."
        ) from None


def _print_reach(reach: "Reach", as_json: bool) -> None:
    if as_json:
        print_json(reach)
        return
    options = {f"vehicle.options.{name}": value for name, value in reach.options.items()}
    for key, value in {"vehicle.link": reach.link, "camera.source": reach.source, **options}.items():
        if value is not None:
            print(f"{key}: {value}", flush=True)


def _print_report(report: "Report", as_json: bool) -> None:
    if as_json:
        print_json({"truth": asdict(report.score), "longest_gap_s": report.longest_gap})
    else:
        print(f"{report.score.verdict}: {report.score.reason}")
