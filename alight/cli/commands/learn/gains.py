"""`alight learn gains`: tunes the loops from the log of an identification flight."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.commands.learn import FileOption, OverwriteOption
from alight.cli.options import JsonOption
from alight.cli.output import print_json, print_table, quoted

if TYPE_CHECKING:
    from alight.runtime.learning.gains import Tuning


def register(learn: typer.Typer) -> None:
    learn.command()(gains)


def gains(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="From `alight fly identify`.")],
    out: FileOption = Path("gains.yaml"),
    attitude: Annotated[
        bool,
        typer.Option("--attitude", help="Also tune the simulated quadrotor's attitude loop, on a stand."),
    ] = False,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Fit a recurrent emulator to a flight, tune PID gains on it, and write a file for `control.gains`."""
    from alight.configs.files import check_writable, write_yaml
    from alight.runtime.learning.gains import tune_from_log

    check_writable(out, overwrite)
    tuning = tune_from_log(log, attitude)
    content = tuning.gains.model_dump(mode="json", exclude_none=True)
    write_yaml(
        out, content, comment="Tuned by `alight learn gains`. Use it as `control.gains`.", overwrite=overwrite
    )
    if as_json:
        print_json(
            {
                "file": str(out),
                "lag_s": tuning.lag,
                "declared_lag_s": tuning.declared_lag,
                "rows": tuning.rows,
            }
        )
    else:
        _show(tuning)
        print(f"\nWrote {out}. Fly it with --set control.gains={quoted(out)}")


def _show(tuning: "Tuning") -> None:
    print(f"The vehicle answers in {tuning.lag:.2f} s; it declares {tuning.declared_lag:.2f} s.")
    errors = {row.loop: f"{row.loop} {row.fit_error:.0%}" for row in tuning.rows}
    print(f"Emulator error on held-out data: {', '.join(errors.values())}.\n")
    print_table(
        ("Loop", "Gains", "P", "I", "D", "Cost", "If later"),
        [
            (
                row.loop,
                row.source,
                *(f"{gain:.3g}" for gain in (row.p, row.i, row.d)),
                f"{row.cost:.3g}",
                f"{row.delayed_cost:.3g} (+{1000 * row.extra_delay_s:.0f} ms)",
            )
            for row in tuning.rows
        ],
    )
