"""Flies from the command line: the progress, the summary and the exit status."""

import sys
from contextlib import ExitStack, closing
from typing import Any

import typer

from alight.cli.findings import show_findings
from alight.cli.flight_progress import Progress
from alight.cli.output import NOT_DONE, console, print_json, warn
from alight.configs.mission import Mission
from alight.records.report.wording import figures
from alight.runtime.flight import fly
from alight.runtime.flight_records import Flight

COLOURS = {"good": "bold green", "warn": "bold yellow", "bad": "bold red"}


def fly_and_show(mission: Mission, *, as_json: bool = False, progress: bool = True, **options: Any) -> Flight:
    """`options` are those of `fly`. Exits with status 1 unless the flight did as asked."""
    if options.get("view"):
        options["view"] = lambda url: warn(f"Live view: {url}")
    with ExitStack() as resources:
        if progress and (not as_json or sys.stderr.isatty()):
            options["listeners"] = [
                *options.get("listeners", ()),
                resources.enter_context(closing(Progress())),
            ]
        flight = fly(mission, on_findings=show_findings, **options)
    for warning in flight.warnings:
        warn(f"warning: {warning}")
    if as_json:
        print_json(flight.summary())
    else:
        _print_summary(flight)
    if not flight.succeeded:
        raise typer.Exit(NOT_DONE)
    return flight


def _print_summary(flight: Flight) -> None:
    from rich.text import Text

    badge = flight.verdict
    lines = [f" after {flight.flight_s:.1f} s: {flight.reason}"]
    if truth := flight.truth:
        measured = ", ".join(f"{label.lower()} {value}" for label, value in figures(truth).items())
        details = (
            measured if truth.verdict == "success" else "; ".join(filter(None, (truth.reason, measured)))
        )
        lines.append(f"  truth   {truth.verdict}: {details}")
    files = {"report": flight.report, "log": flight.log, "video": flight.video}
    lines += [f"  {name:<8}{path}" for name, path in files.items() if path]
    console().print(Text.assemble((badge.text, COLOURS[badge.tone]), "\n".join(lines)), soft_wrap=True)
