"""Results as JSON lines and as CSV."""

import csv
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any, Protocol

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def json_line(record: object) -> str:
    """Strict JSON of plain data, dataclasses, arrays and paths. A non-finite number becomes null."""
    try:
        return json.dumps(record, allow_nan=False, default=_plain)
    except ValueError:
        return json.dumps(_finite(record), allow_nan=False, default=_plain)


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def _finite(value: Any) -> Any:
    if isinstance(value, int | float | None):
        return value if value is None or math.isfinite(value) else None
    if is_dataclass(value):
        value = _plain(value)
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return value


class RowWriter(Protocol):
    def __call__(self, row: Iterable[object], /) -> object: ...


@contextmanager
def csv_rows(path: Path, header: Sequence[str]) -> Iterator[RowWriter]:
    """Gives a function that writes one row of a new file. Text never becomes a spreadsheet's formula."""
    with path.open("x", newline="", encoding="utf-8", errors="backslashreplace") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        yield lambda row: writer.writerow(map(_cell, row))


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with csv_rows(path, header) as write:
        for row in rows:
            write(row)


def _cell(value: object) -> object:
    if isinstance(value, str | Path):
        return f"'{value}" if str(value).lstrip(" ").startswith(FORMULA_STARTS) else value
    return _finite(value)
