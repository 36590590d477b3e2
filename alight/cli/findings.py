"""Prints the preflight check."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from alight.cli.output import console

if TYPE_CHECKING:
    from alight.vehicles.vehicle import Finding

STYLES = {"ok": "green", "warning": "bold yellow", "failure": "bold red"}


def show_findings(findings: Iterable["Finding"], stderr: bool = True) -> None:
    from rich.table import Column, Table
    from rich.text import Text

    table = Table.grid(Column(no_wrap=True), Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for finding in findings:
        table.add_row(Text(finding.level, STYLES[finding.level]), Text(finding.subject), Text(finding.detail))
    console(stderr).print(table)
