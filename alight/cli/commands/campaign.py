"""`alight campaign`: many simulated flights, and their statistics."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.options import JobsOption, JsonOption, OutOption, SetOption
from alight.cli.output import NOT_DONE, print_json, quoted, warn
from alight.cli.progress import progress_bar
from alight.runtime.seeds import MAX_SEED

if TYPE_CHECKING:
    from alight.runtime.campaign.run import Campaign, Progress


def register(app: typer.Typer) -> None:
    app.command()(campaign)


def campaign(
    missions: Annotated[
        list[str], typer.Argument(metavar="MISSION...", help="Built-in missions or YAML files.")
    ],
    runs: Annotated[
        int, typer.Option(metavar="N", min=1, help="Flights of each mission and swept value.")
    ] = 20,
    seed: Annotated[int, typer.Option(metavar="FIRST", min=0, max=MAX_SEED, help="The first seed.")] = 0,
    sweep: Annotated[
        list[str] | None, typer.Option(metavar="KEY=A,B", help="Fly each of these values. Repeatable.")
    ] = None,
    assignments: SetOption = None,
    jobs: JobsOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Fly on the Dask cluster at this address instead.")
    ] = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fly many seeds in the simulator, and report how well it lands. The same --out resumes."""
    from alight.configs.loading import parse_overrides
    from alight.runtime.campaign import cases, run

    overrides, swept = parse_overrides(assignments), cases.parse_sweep(sweep)
    with _progress() as progress:
        flown = run.campaign(
            missions,
            runs,
            seed=seed,
            sweep=swept,
            overrides=overrides,
            jobs=jobs,
            scheduler=scheduler,
            out=out,
            progress=progress,
        )
    _show(flown, as_json)
    errors = [row.reason for result in flown.results for row in result.rows if row.verdict == "error"]
    if errors:
        warn(f"error: {len(errors)} of the flights could not be flown. The first: {errors[0]}")
        raise typer.Exit(NOT_DONE)


@contextmanager
def _progress() -> Iterator[Callable[["Progress"], None]]:
    """Also says how to resume, if the campaign stops short, as on Ctrl-C or SIGTERM."""
    latest = None
    on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)

    def show(progress: "Progress") -> None:
        nonlocal latest
        latest = progress
        update(completed=progress.done, total=progress.total)

    try:
        with progress_bar() as update:
            yield show
    except KeyboardInterrupt:
        raise typer.Exit(NOT_DONE) from None
    finally:
        signal.signal(signal.SIGTERM, on_terminate)
        if latest and 0 < latest.done < latest.total:
            again = f"--out {quoted(latest.folder)}"
            warn(
                f"Stopped after {latest.done} of {latest.total} flights. To resume, run it again with {again}"
            )


def _show(flown: "Campaign", as_json: bool) -> None:
    from alight.runtime.campaign.report import tabulate

    if flown.resumed:
        warn(f"Resumed: {flown.resumed} of the flights were already in {flown.csv.parent}.")
    if as_json:
        for summary in flown.summaries:
            print_json(summary)
        return
    header, rows = tabulate(flown.results)
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(f"\nBrackets hold 95 % intervals.\nFlights: {flown.csv}\nReport:  {flown.report}")
