from pathlib import Path
from typing import Annotated

import typer

from alight.cli.options import JsonOption
from alight.cli.output import print_json


def report(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A flight's log, or its folder.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="PATH", help="An .html file, or a folder. By default, beside the log."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make a flight's HTML report from its log, even a truncated one."""
    from alight.records.folders import unused_path
    from alight.records.log.reader import open_log

    opened = open_log(log)

    from alight.records.report.flight_report import REPORT_NAME, write_report

    named = out is not None and out.suffix.lower() in (".html", ".htm")
    path = out if out and named else unused_path((out or opened.path.parent) / REPORT_NAME)
    write_report(opened, path)
    if as_json:
        print_json({"log": opened.path, "report": path})
    else:
        print(path)


def register(app: typer.Typer) -> None:
    app.command()(report)
