"""The `alight` program. Each module or package in `commands` adds itself through `register(app)`."""

import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import alight
from alight.cli import commands
from alight.cli.output import NOT_DONE, warn
from alight.errors import FlightError, InputError

BAD_INPUT = 2


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(self.commands, key=lambda name: (name != "fly", name))

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Typer ends quietly when the reader of a pipe has gone.
        except (InputError, FlightError, OSError) as error:
            warn(f"error: {error}")
            raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else NOT_DONE) from None


def register_all(app: typer.Typer, package: ModuleType) -> None:
    for module in iter_modules(package.__path__, f"{package.__name__}."):
        import_module(module.name).register(app)
    for command in app.registered_commands:  # Left to itself, Typer cuts a long summary short.
        command.short_help = (command.callback.__doc__ or "").partition("\n")[0]


def _show_version(asked: bool) -> None:
    if asked:
        print(f"alight {alight.__version__}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find an AprilTag pad with a drone's camera, track it, and land on it while it moves."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="alight",
        cls=_Commands,
        callback=_program,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    register_all(app, commands)
    return app


def main() -> None:
    # The matrices and crops here are tiny: a pool of threads only slows the start and competes with the loop.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    build_app()(prog_name="alight")
