"""`alight learn brake`: learns the braking weights against a virtual obstacle."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.commands.learn import FileOption, OverwriteOption
from alight.cli.options import (
    EmulateOption,
    JsonOption,
    MissionArgument,
    SeedOption,
    SetOption,
    YesOption,
    opened_mission,
)
from alight.cli.output import NOT_DONE, print_json, print_table, quoted, warn
from alight.errors import InputError

if TYPE_CHECKING:
    from alight.configs.braking import Way
    from alight.runtime.learning.braking import Lesson

WAYS: dict[str, "Way"] = {"level": "level", "up": "up", "down": "down"}


def register(learn: typer.Typer) -> None:
    learn.command()(brake)


def brake(
    mission: MissionArgument = "still",
    ways: Annotated[str, typer.Option("--ways", metavar="A,B", help="Any of level, up and down.")] = "level",
    speeds: Annotated[
        str, typer.Option("--speeds", metavar="A,B", help="In m/s. By default, from 0.5 up to 3.")
    ] = "",
    out: FileOption = Path("brake.yaml"),
    assignments: SetOption = None,
    seed: SeedOption = 0,
    emulate: EmulateOption = False,
    yes: YesOption = False,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Fly at a virtual obstacle until the vehicle stops in time, and write a file for `braking.weights`."""
    from alight.cli.findings import show_findings
    from alight.configs.files import check_writable, write_yaml
    from alight.runtime.flight import fly
    from alight.runtime.learning.braking import plan_lessons, teach, weights_after
    from alight.runtime.learning.drill import Drill, for_drill

    check_writable(out, overwrite)
    with opened_mission(mission, assignments) as loaded:
        flown = for_drill(loaded)
        lessons = plan_lessons(flown, _ways(ways), _speeds(speeds))
        drill = Drill(flown, partial(teach, lessons=lessons))
        flight = fly(flown, seed=seed, emulate=emulate, yes=yes, on_findings=show_findings, sticks=drill)
    learned = all(lesson.converged for lesson in lessons)
    if learned:
        comment = "Learned by `alight learn brake`: pairs of m/s and weight. Use it as `braking.weights`."
        write_yaml(out, weights_after(lessons, flown.braking.weights), comment=comment, overwrite=overwrite)
    rows = [_row(lesson) for lesson in lessons if lesson.trials]
    if as_json:
        print_json({"file": str(out) if learned else None, "log": str(flight.log), "lessons": rows})
    else:
        _show(rows)
    if not learned:
        why = "some weights did not settle" if drill.finished else f"the flight ended early: {flight.reason}"
        warn(f"Nothing was written: {why}. See {flight.report or flight.log}")
        raise typer.Exit(NOT_DONE)
    if not as_json:
        print(f"\nWrote {out}. Fly it with --set braking.weights={quoted(out)}")


def _ways(text: str) -> list["Way"]:
    try:
        return [WAYS[name.strip().lower()] for name in text.split(",")]
    except KeyError as error:
        raise InputError(f"--ways: {error} is not one of {', '.join(WAYS)}") from None


def _speeds(text: str) -> list[float]:
    try:
        return [float(number) for number in text.split(",")] if text else []
    except ValueError:
        raise InputError(f"--speeds: '{text}' is not a list of numbers, such as 0.5,1,2") from None


def _row(lesson: "Lesson") -> dict[str, object]:
    return {
        "way": lesson.way,
        "speed_mps": lesson.speed,
        "late_stops": lesson.late_stops,
        "weight": round(lesson.weights[-1], 3),
        "closest_m": round(lesson.trials[-1].closest, 2),
        "converged": lesson.converged,
    }


def _show(rows: list[dict[str, object]]) -> None:
    header = ("Way", "m/s", "Late stops", "Weight", "Closest, m", "Settled")
    print_table(
        header, [[*map(str, list(row.values())[:-1]), "yes" if row["converged"] else "no"] for row in rows]
    )
