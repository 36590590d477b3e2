from typing import Annotated

import typer

from alight.cli.output import print_json


def schema(pad: Annotated[bool, typer.Option("--pad", help="Of pad files instead.")] = False) -> None:
    """Print the JSON Schema of mission files, for an editor."""
    from alight.configs.mission import Mission
    from alight.configs.pad import PadLayout
    from alight.configs.reference import json_schema

    print_json(json_schema(PadLayout if pad else Mission))


def register(app: typer.Typer) -> None:
    app.command()(schema)
