"""A progress bar for pictures, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from alight.cli.output import console


@contextmanager
def picture_progress(total: int | None, shown: bool = True) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each picture."""
    if not (shown and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console(stderr=True), transient=True, refresh_per_second=4) as progress:
        task = progress.add_task("", total=total)
        yield lambda: progress.advance(task)
