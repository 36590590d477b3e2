import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import typer

from alight.cli.options import JsonOption
from alight.cli.output import print_json, print_table

FOLDERS = {"mission": "missions", "pad": "pads", "camera": "cameras", "weights": "weights"}


def list_built_ins(as_json: JsonOption = False) -> None:
    """List the built-in missions, pads, cameras and weights."""
    entries = list(_entries())
    if as_json:
        for kind, name, description in entries:
            print_json({"kind": kind, "name": name, "description": description})
    else:
        print_table(("Kind", "Name", "Description"), entries)


def _entries() -> Iterator[tuple[str, str, str]]:
    from alight.configs.stored import built_ins

    for kind, folder in FOLDERS.items():
        for name, path in built_ins(folder).items():
            yield kind, name, _description(path)


def _description(path: Path) -> str:
    """A mission has a setting for it, and other files open with a comment."""
    from alight.configs.files import read_yaml

    comment = takewhile(lambda line: line.startswith("# "), path.read_text(encoding="utf-8").splitlines())
    first_sentence = re.split(r"(?<=\.) ", " ".join(line[2:] for line in comment))[0]
    return read_yaml(path).get("description") or first_sentence


def register(app: typer.Typer) -> None:
    app.command("list")(list_built_ins)
