"""`alight teleop`: a flight from the keyboard, recorded like any other."""

import sys
from contextlib import closing

import typer

from alight.cli.options import (
    EmulateOption,
    JsonOption,
    MissionArgument,
    OutOption,
    SeedOption,
    SetOption,
    ViewOption,
    YesOption,
    opened_mission,
)
from alight.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(teleop)


def teleop(
    mission: MissionArgument = "still",
    assignments: SetOption = None,
    seed: SeedOption = 0,
    out: OutOption = None,
    view: ViewOption = False,
    emulate: EmulateOption = False,
    yes: YesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Fly from the keyboard. `alight learn pilot` trains the landing network on the log."""
    with opened_mission(mission, assignments) as loaded:
        if sys.platform == "win32" or not sys.stdin.isatty():
            raise InputError(
                "teleop reads keys as they are pressed, so it needs a terminal on Linux or macOS"
            )

        from alight.cli.flying import fly_and_show
        from alight.cli.teleop.cockpit import Cockpit

        with closing(Cockpit(loaded)) as cockpit:
            fly_and_show(
                loaded,
                as_json=as_json,
                progress=False,
                real_time=True,
                sticks=cockpit.hands,
                listeners=[cockpit],
                seed=seed,
                out=out,
                view=view,
                emulate=emulate,
                yes=yes,
            )
