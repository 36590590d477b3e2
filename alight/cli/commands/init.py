from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.options import JsonOption, MissionArgument, SetOption
from alight.cli.output import print_json, quoted
from alight.errors import InputError

if TYPE_CHECKING:
    from alight.configs.mission import Mission


def init(
    mission: MissionArgument = "rover",
    assignments: SetOption = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="By default MISSION.yaml, here. '-' prints it instead."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write a commented mission file to start from."""
    from alight.configs.files import write_file
    from alight.configs.loading import load_mission, parse_overrides
    from alight.configs.stored import built_ins
    from alight.configs.template import mission_template, without_demonstration
    from alight.records.folders import file_name

    overrides = parse_overrides(assignments)
    loaded = load_mission(mission, overrides)
    must_state = _must_state(loaded)
    if must_state and mission.lower() in built_ins("missions"):
        loaded = load_mission(without_demonstration(load_mission(mission)), overrides)
    text = mission_template(loaded, must_state)
    if str(out) == "-":
        print_json({"text": text}) if as_json else print(text, end="")
        return
    name = f"{file_name(loaded.name)}.yaml"
    path = out / name if out and out.is_dir() else out or Path(name)
    write_file(path, text)
    if as_json:
        print_json({"file": path})
    elif must_state:
        print(f"Wrote {path}. Fill in the settings marked STATE THIS, then run: alight check {quoted(path)}")
    else:
        print(f"Wrote {path}. Fly it with: alight fly {quoted(path)}")


def _must_state(mission: "Mission") -> tuple[str, ...]:
    from alight.sim.airframe import is_simulated
    from alight.vehicles.registry import find_vehicle
    from alight.vehicles.vehicle import Vehicle

    if is_simulated(mission.vehicle.kind):
        return ()
    try:
        return find_vehicle(mission.vehicle.kind).must_state
    except InputError:  # The file may be meant for another computer, which has the adapter's libraries.
        return Vehicle.must_state


def register(app: typer.Typer) -> None:
    app.command()(init)
