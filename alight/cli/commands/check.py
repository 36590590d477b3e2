"""`alight check`."""

from typing import Annotated

import typer

from alight.cli.findings import show_findings
from alight.cli.options import EmulateOption, JsonOption, MissionArgument, SetOption, opened_mission
from alight.cli.output import NOT_DONE, print_json, warn


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(
    mission: MissionArgument,
    assignments: SetOption = None,
    emulate: EmulateOption = False,
    rock: Annotated[
        bool,
        typer.Option(
            "--rock", help="Measure the camera's mounting and delay while you rock the vehicle by hand."
        ),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Check the link, battery, camera and settings before a flight. Nothing is armed."""
    with opened_mission(mission, assignments) as loaded:
        from alight.runtime.preflight.check import check as run_check

        findings = run_check(loaded, emulate=emulate, rock=rock, tell=warn)
    if as_json:
        for finding in findings:
            print_json(finding)
    else:
        show_findings(findings, stderr=False)
    if any(finding.level == "failure" for finding in findings):
        raise typer.Exit(NOT_DONE)
