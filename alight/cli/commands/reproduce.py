"""`alight reproduce`: the papers' experiments."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.options import JsonOption, OutOption
from alight.cli.output import print_json, print_table
from alight.errors import InputError, suggestion
from alight.runtime.experiments import PAPERS

if TYPE_CHECKING:
    from alight.runtime.experiments.claims import Reproduction

REPORT = "report.html"


def register(app: typer.Typer) -> None:
    app.command()(reproduce)


def reproduce(
    papers: Annotated[
        list[str] | None, typer.Argument(metavar=f"[{'|'.join(PAPERS)}]...", help="By default, all of them.")
    ] = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the papers' experiments in simulation, and say which claims hold."""
    from alight.records.folders import fresh_folder
    from alight.runtime.experiments import claims, report

    chosen = list(dict.fromkeys(paper.lower() for paper in papers or PAPERS))
    for paper in chosen:
        if paper not in PAPERS:
            raise InputError(f"'{paper}' is not one of {', '.join(PAPERS)}.{suggestion(paper, PAPERS)}")
    path = fresh_folder(out, "reproduce", [REPORT]) / REPORT
    reproductions = []
    for paper in chosen:
        reproductions.append(claims.reproduce(paper))
        _show(paper, reproductions[-1], as_json)
    report.write_report(path, reproductions)
    if not as_json:
        print(f"Plots: {path}")


def _show(paper: str, reproduction: "Reproduction", as_json: bool) -> None:
    from rich.text import Text

    from alight.runtime.experiments.report import COLUMNS

    if as_json:
        for claim in reproduction.claims:
            print_json({"paper": paper, **asdict(claim)})
        return
    rows = [
        (
            claim.claim,
            claim.published,
            claim.measured,
            Text("yes", "green") if claim.holds else Text("NO", "red"),
        )
        for claim in reproduction.claims
    ]
    print_table(COLUMNS, rows, reproduction.title)
    print()
