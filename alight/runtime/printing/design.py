"""Lays out tags for a sheet: large ones to find it from afar, small ones round the landing point."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from alight.configs.loading import load_section
from alight.configs.pad import DEFAULT_FAMILY, FAMILIES, PadLayout
from alight.errors import InputError

SIDES = (0.1, 20.0)
CORNER_SHARE = 0.4
INNER_SHARE = 0.2
SMALL_PITCH = 0.05
"""A camera 10 cm above the pad sees two or three places of this size across."""
LARGEST_GRID = 0.25
LARGEST_HAND_SHEET = 0.35
PRINTABLE_SHARES = (6 / 7, 0.9)
"""Of a small sheet's width and length, which leaves an office printer its margins."""
WORTH_ONE_TAG = 0.7
BAND_DEPTH = 0.08
TENTHS_OF_A_MILLIMETRE = 4


class Place(NamedTuple):
    """The square that a tag may fill, with its white border."""

    side: float
    x: float
    y: float


def design_pad(width: float, height: float, family: str = DEFAULT_FAMILY) -> PadLayout:
    if not all(SIDES[0] <= side <= SIDES[1] for side in (width, height)):
        raise InputError(
            f"--size: {width:g} × {height:g} m is not between {SIDES[0]:g} and {SIDES[1]:g} m a side. "
            "Give metres, or a unit, as in 60cm."
        )
    short, long = sorted((width, height))
    large = min(short * PRINTABLE_SHARES[0], long * PRINTABLE_SHARES[1] - BAND_DEPTH)
    if short <= LARGEST_HAND_SHEET and large >= short * WORTH_ONE_TAG:
        places = list(_one_large_tag(large))
        places = places if height >= width else [Place(side, y, x) for side, x, y in places]
    else:
        places = list(_rings(width, height))
    code = FAMILIES[family]
    filled = code.square_cells / (code.total_cells + code.bits_outside)
    places.sort(key=lambda place: (-place.side, -place.y, place.x))
    tags = [
        {"id": order, "size": _rounded(side * filled), "x": _rounded(x), "y": _rounded(y)}
        for order, (side, x, y) in enumerate(places)
    ]
    return load_section(PadLayout, {"family": family, "size": [width, height], "tags": tags}, "--size")


def _rings(width: float, height: float) -> Iterator[Place]:
    """Four tags in the corners, four of half their size between them, and the same again in the middle."""
    side = min(width, height)
    corner, inner = side * CORNER_SHARE, side * INNER_SHARE
    for across, up in product((-1, 1), repeat=2):
        yield Place(corner, across * (width - corner) / 2, up * (height - corner) / 2)
    for across, up in ((0, 1), (-1, 0), (1, 0), (0, -1)):
        yield Place(inner, across * inner, up * inner)
    if inner > LARGEST_GRID:
        yield from _rings(inner, inner)
    else:
        count = max(1, round(inner / SMALL_PITCH))
        yield from _grid(count, count, inner / count)


def _one_large_tag(large: float) -> Iterator[Place]:
    """On a small oblong, one tag as wide as the sheet is read from twice as far as four in the corners."""
    pitch = BAND_DEPTH / 2
    yield Place(large, 0.0, -(large + BAND_DEPTH) / 2)
    yield from _grid(min(4, math.floor(large / pitch)), 2, pitch)


def _grid(columns: int, rows: int, pitch: float) -> Iterator[Place]:
    for column, row in product(range(columns), range(rows)):
        yield Place(pitch, (column - (columns - 1) / 2) * pitch, (row - (rows - 1) / 2) * pitch)


def _rounded(metres: float) -> float:
    return round(metres, TENTHS_OF_A_MILLIMETRE) + 0.0
