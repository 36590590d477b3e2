"""The arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from alight.configs.mission import Mission

MAX_SEED = 2**63 - 1

MissionArgument = Annotated[
    str, typer.Argument(metavar="MISSION", help="A built-in mission (see `alight list`) or a YAML file.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a setting by its dotted name. Repeatable."),
]
SeedOption = Annotated[
    int, typer.Option("--seed", metavar="N", min=0, max=MAX_SEED, help="The same seed gives the same result.")
]
OutOption = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", help="Where to write. By default, a new folder under ./runs."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]


def mission_from(name_or_path: "str | Mission", assignments: list[str] | None) -> "Mission":
    from alight.configs.loading import load_mission, parse_overrides

    return load_mission(name_or_path, parse_overrides(assignments))
