"""Divides a pad among pages. Lengths are in metres."""

import math
from dataclasses import dataclass
from itertools import product

from alight.configs.pad import FAMILIES, PadLayout
from alight.errors import InputError
from alight.perception.layout import Box, sheet_box

PAPERS = {"a4": (0.21, 0.297), "letter": (0.2159, 0.2794), "a3": (0.297, 0.42)}
WHOLE = "whole"
LONG_EDGE_MARGIN = 0.017
"""Holds the ruler, clear of the 5 mm that printers cannot reach."""
SHORT_EDGE_MARGIN = 0.011
MOST_PAGES = 400
LARGEST_PAGE = 5.08
"""PDF's own limit, of 200 inches."""


@dataclass(frozen=True)
class Tile:
    row: int
    column: int
    box: Box
    """The part of the pad that lies at the middle of this page."""


@dataclass(frozen=True)
class Tiling:
    page: tuple[float, float]
    rows: int
    columns: int
    tiles: tuple[Tile, ...]
    has_margin: bool = True


def tile_pad(pad: PadLayout, paper: str) -> Tiling:
    """Upright or sideways, whichever takes fewer pages. `whole` is one page of the pad's own size."""
    sheet = sheet_box(pad)
    if paper.lower() == WHOLE:
        if max(pad.size) > LARGEST_PAGE:
            raise InputError(f"a PDF page cannot be longer than {LARGEST_PAGE} m. Write an SVG instead.")
        return Tiling(pad.size, 1, 1, (Tile(0, 0, sheet),), has_margin=False)
    if paper.lower() not in PAPERS:
        raise InputError(f"--paper: '{paper}' is not one of {', '.join(PAPERS)} or {WHOLE}")
    upright = PAPERS[paper.lower()]
    page = min(upright, (upright[1], upright[0]), key=lambda page: math.prod(_grid(pad, page)))
    columns, rows = _grid(pad, page)
    if rows * columns > MOST_PAGES:
        raise InputError(
            f"this pad takes {rows * columns} pages, and the limit is {MOST_PAGES}. "
            f"Take --paper {WHOLE} or an SVG to a print shop."
        )
    width, height = pad.size[0] / columns, pad.size[1] / rows
    tiles = []
    for row, column in product(range(rows), range(columns)):
        left, top = sheet.left + column * width, sheet.top - row * height
        tiles.append(Tile(row, column, Box(left, top - height, left + width, top)))
    return Tiling(page, rows, columns, tuple(tiles))


def _grid(pad: PadLayout, page: tuple[float, float]) -> tuple[int, int]:
    upright = page[0] < page[1]
    margins = (LONG_EDGE_MARGIN, SHORT_EDGE_MARGIN) if upright else (SHORT_EDGE_MARGIN, LONG_EDGE_MARGIN)
    room = [side - 2 * margin for side, margin in zip(page, margins, strict=True)]
    # On one page nothing is cut, so the paper's own margin serves as the pad's white border.
    left, bottom, right, top = pad.ink_bounds
    ink = [right - left, top - bottom]
    ink[0 if upright else 1] += max(tag.size for tag in pad.tags) / FAMILIES[pad.family].square_cells
    if ink[0] <= room[0] and ink[1] <= room[1]:
        return 1, 1
    return math.ceil(pad.size[0] / room[0]), math.ceil(pad.size[1] / room[1])
