"""The arguments and options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alight.runtime.seeds import MAX_SEED

if TYPE_CHECKING:
    from alight.configs.mission import Mission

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
JobsOption = Annotated[
    int | None, typer.Option("--jobs", metavar="N", help="Processes. By default, one a core.")
]
ViewOption = Annotated[bool, typer.Option("--view", help="Serve a live page to this computer's browser.")]
EmulateOption = Annotated[
    bool, typer.Option("--emulate", help="Use a simulated vehicle behind the real one's protocol.")
]
YesOption = Annotated[bool, typer.Option("--yes", help="Arm a real vehicle without asking.")]


@contextmanager
def opened_mission(name_or_path: str, assignments: list[str] | None) -> Iterator["Mission"]:
    """A setting that is refused only when it comes to be used is still blamed on its file or option."""
    from alight.configs.loading import load_mission, naming_source, parse_overrides

    overrides = parse_overrides(assignments)
    mission = load_mission(name_or_path, overrides)
    with naming_source(name_or_path, overrides):
        yield mission
