"""What commands print. Results go to stdout and everything else to stderr."""

import shlex
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from alight.records.tables import json_line

if TYPE_CHECKING:
    from rich.console import Console

NOT_DONE = 1


def console(stderr: bool = False) -> "Console":
    """Never reads text as markup. Give it `rich.text.Text` for colour."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(record: object) -> None:
    print(json_line(record), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(name, overflow="fold") for name in header)
    table = Table(*columns, title=title, title_justify="left", box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else str(cell) for cell in row))
    console().print(table)


def quoted(word: object) -> str:
    """For a command that the user is told to type."""
    return shlex.quote(str(word))


def warn(message: str) -> None:
    """Does nothing if the terminal has gone."""
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)
