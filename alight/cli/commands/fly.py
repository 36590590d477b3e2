from typing import Annotated

import typer

from alight.cli.options import JsonOption, MissionArgument, OutOption, SeedOption, SetOption, mission_from


def fly(
    mission: MissionArgument = "rover",
    assignments: SetOption = None,
    seed: SeedOption = 0,
    out: OutOption = None,
    video: Annotated[
        bool, typer.Option("--video", help="Write an annotated video, and keep every frame in the log.")
    ] = False,
    view: Annotated[
        bool, typer.Option("--view", help="Serve a live page to this computer's browser.")
    ] = False,
    emulate: Annotated[
        bool, typer.Option("--emulate", help="Fly a simulated vehicle behind the real one's protocol.")
    ] = False,
    shadow: Annotated[
        bool, typer.Option("--shadow", help="Watch and record while a pilot flies. Nothing is commanded.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Arm a real vehicle without asking.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Fly one mission, and write its log and report."""
    loaded = mission_from(mission, assignments)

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
