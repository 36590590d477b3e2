"""The rows of a campaign, written as flights finish, so that an interrupted campaign can resume."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from alight.errors import InputError
from alight.records.tables import json_line
from alight.runtime.campaign.trial import Row

JOURNAL_NAME = "flights.jsonl"
HEADER = b'{"alight_campaign_format": 1}'


def read_journal(path: Path) -> dict[tuple[str, int], Row]:
    """By case and seed. A line that was cut short is left out, so its flight is flown again."""
    rows: dict[tuple[str, int], Row] = {}
    if not path.exists():
        return rows
    adapter = TypeAdapter(Row)
    with path.open("rb") as file:
        if file.readline(2 * len(HEADER)).strip() not in (HEADER, b""):
            raise InputError(f"{path} is not a campaign's journal of this version; choose another folder")
        for line in file:
            with suppress(ValidationError):
                row = adapter.validate_json(line)
                rows[row.case, row.seed] = row
    return rows


@contextmanager
def append_to_journal(path: Path) -> Iterator[Callable[[Row], object]]:
    """Each row begins with its line break, so it never runs on from one that was cut short."""
    with path.open("ab", buffering=0) as file:
        if not file.tell():
            file.write(HEADER)
        yield lambda row: file.write(b"\n" + json_line(row).encode())
