"""Lengths and grid sizes as people type them: 0.6, 60cm, 600x400mm, 9x6."""

import re

from alight.errors import InputError

UNITS = {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
LENGTH = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(m|cm|mm|in|)\s*")
BY = re.compile(r"[x×*]")


def parse_length(text: str, option: str, default_unit: str = "") -> float:
    match = LENGTH.fullmatch(text.lower())
    if not match:
        raise InputError(f"{option}: '{text}' is not a length such as 0.16, 16cm or 160mm")
    return round(float(match[1]) * UNITS[match[2] or default_unit], 9)


def parse_sheet(text: str, option: str) -> tuple[float, float]:
    """One length is a square. A unit at the end stands for both sides."""
    sides = BY.split(text.lower(), maxsplit=1)
    height = parse_length(sides[-1], option)
    return parse_length(sides[0], option, sides[-1].strip().lstrip("0123456789. ")), height


def parse_grid(text: str, option: str) -> tuple[int, int]:
    try:
        columns, rows = map(int, BY.split(text.lower()))
    except ValueError:
        raise InputError(f"{option}: '{text}' is not columns by rows, such as 9x6") from None
    return columns, rows
