"""`alight learn`: each module here adds one subcommand through `register(learn)`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from alight.cli.app import register_all

FileOption = Annotated[Path, typer.Option("--out", metavar="FILE", help="The file to write.")]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace that file if it exists.")]


def register(app: typer.Typer) -> None:
    learn = typer.Typer(
        help="Train one of the networks, and write a file for a mission.", no_args_is_help=True
    )
    register_all(learn, sys.modules[__name__])
    app.add_typer(learn, name="learn")
