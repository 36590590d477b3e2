"""Flies from the command line: the question before arming, the progress, the summary and the exit status."""

import sys
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import typer

from alight.cli.output import NOT_DONE, console, print_json, warn
from alight.cli.progress import Progress
from alight.configs.mission import Mission
from alight.errors import InputError
from alight.records.report.wording import figures, verdict
from alight.runtime.flight import Flight, fly
from alight.vehicles.vehicle import Finding

COLOURS = {"good": "bold green", "warn": "bold yellow", "bad": "bold red"}


def fly_and_show(
    mission: Mission, *, as_json: bool = False, yes: bool = False, progress: bool = True, **options: Any
) -> Flight:
    """`options` are those of `fly`. Exits with status 1 unless the flight did as asked."""
    shadow = options.get("shadow", False)
    options["confirm"] = partial(_confirm, mission, ask=not (yes or shadow or options.get("emulate")))
    if options.get("view"):
        options["view"] = lambda url: warn(f"Live view: {url}")
    with ExitStack() as resources:
        if progress and (not as_json or sys.stderr.isatty()):
            options["listeners"] = [
                *options.get("listeners", ()),
                resources.enter_context(closing(Progress())),
            ]
        flight = fly(mission, **options)
    for warning in flight.warnings:
        warn(f"warning: {warning}")
    if as_json:
        print_json(flight.summary())
    else:
        _print_summary(flight)
    if not (flight.succeeded or shadow):
        raise typer.Exit(NOT_DONE)
    return flight


def _confirm(mission: Mission, findings: list[Finding], ask: bool) -> bool:
    from alight.cli.findings import show_findings

    show_findings(findings)
    if not ask:
        return True
    print(
        f"Arm the {mission.vehicle.kind} and fly '{mission.name}'? [y/N] ",
        end="",
        file=sys.stderr,
        flush=True,
    )
    answer = sys.stdin.readline()
    if not answer:
        raise InputError("nobody answered, so nothing was armed; add --yes to fly without the question")
    return answer.strip().lower() in ("y", "yes")


def _print_summary(flight: Flight) -> None:
    from rich.text import Text

    badge = verdict(flight.outcome, flight.reason, flight.truth)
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
