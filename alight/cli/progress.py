"""A progress bar, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from alight.cli.output import console


@contextmanager
def progress_bar(total: int | None = None, shown: bool = True) -> Iterator[Callable[..., None]]:
    """Gives a function that takes `advance`, `completed` or `total`, as Rich's `Progress.update` does."""
    if not (shown and sys.stderr.isatty()):
        yield lambda **_: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console(stderr=True), transient=True, refresh_per_second=4) as bar:
        yield partial(bar.update, bar.add_task("", total=total))
