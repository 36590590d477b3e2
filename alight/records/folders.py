"""Chooses where results go, so that nothing is ever overwritten."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import chain, count
from os.path import lexists
from pathlib import Path

from alight.errors import InputError

RUNS = Path("runs")
LONGEST_NAME = 60


def fresh_folder(out: str | Path | None, name: str, files: Iterable[str]) -> Path:
    """`out` itself if it holds none of `files`, or else a new folder in it, or in ./runs."""
    parent = RUNS if out is None else Path(out)
    try:
        parent.mkdir(parents=True, exist_ok=True)
        if out is not None and not any((parent / file).exists() for file in files):
            return parent
        return _numbered_folder(parent, f"{datetime.now():%Y%m%d-%H%M%S}-{file_name(name)}")
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write to the folder {parent}: {reason}") from None


def unused_path(path: Path) -> Path:
    """`path`, with a number added if it is taken."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(choice for choice in chain([path], numbered) if not lexists(choice))


def file_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text).strip("-")[:LONGEST_NAME] or "run"


def _numbered_folder(parent: Path, name: str) -> Path:
    while True:
        folder = unused_path(parent / name)
        with suppress(FileExistsError):  # Another run took the name first.
            folder.mkdir()
            return folder
