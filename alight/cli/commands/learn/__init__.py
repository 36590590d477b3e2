"""`alight learn`: each module here adds one subcommand through `register(learn)`."""

from importlib import import_module
from pkgutil import iter_modules

import typer


def register(app: typer.Typer) -> None:
    learn = typer.Typer(
        help="Train one of the networks, and write a file for a mission.", no_args_is_help=True
    )
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}").register(learn)
    app.add_typer(learn, name="learn")
