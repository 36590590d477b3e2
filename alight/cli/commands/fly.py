from typing import Annotated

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


def fly(
    mission: MissionArgument = "rover",
    assignments: SetOption = None,
    seed: SeedOption = 0,
    out: OutOption = None,
    video: Annotated[
        bool, typer.Option("--video", help="Write an annotated video, and keep every frame in the log.")
    ] = False,
    view: ViewOption = False,
    emulate: EmulateOption = False,
    shadow: Annotated[
        bool, typer.Option("--shadow", help="Watch and record while a pilot flies. Nothing is commanded.")
    ] = False,
    yes: YesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Fly one mission, and write its log and report."""
    with opened_mission(mission, assignments) as loaded:
        from alight.cli.flying import fly_and_show

        fly_and_show(
            loaded,
            as_json=as_json,
            yes=yes,
            seed=seed,
            out=out,
            video=video,
            view=view,
            emulate=emulate,
            shadow=shadow,
        )


def register(app: typer.Typer) -> None:
    app.command()(fly)
