"""A pad as a PDF at true scale, with what it takes to check the print and to join its pages."""

import io

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from alight.configs.pad import PadLayout
from alight.perception.layout import Box, black_boxes
from alight.runtime.printing.tiling import Tile, Tiling

METRE = 1000 * mm
BLEED = 0.002
"""Ink runs this far past each cut, so that a slip of the knife leaves no white line through a tag."""
EDGE = 6 * mm
RULER_START = 20 * mm
RULER_MILLIMETRES = 100
MARK_LENGTH = 3 * mm
CUT_OVERRUN = 6 * mm
MARK_PLACES = (0.25, 0.5, 0.75)
MARK_GREY = 0.55
HAIRLINE = 0.3
FONT = ("Helvetica", 7)


def pad_pdf(pad: PadLayout, tiling: Tiling, name: str) -> bytes:
    content = io.BytesIO()
    width, height = (side * METRE for side in tiling.page)
    canvas = Canvas(content, (width, height), invariant=True)
    canvas.setTitle(name)
    canvas.setViewerPreference("PrintScaling", "None")
    ink = list(black_boxes(pad))
    for tile in tiling.tiles:
        canvas.setFont(*FONT)
        canvas.setLineWidth(HAIRLINE)
        canvas.saveState()
        canvas.translate(width / 2, height / 2)
        canvas.setStrokeGray(MARK_GREY)
        if len(tiling.tiles) > 1:
            _draw_cuts(canvas, tile.box)
        _draw_ink(canvas, ink, tile.box)
        _draw_joins(canvas, tiling, tile)
        canvas.restoreState()
        if tiling.has_margin:
            if width < height:
                canvas.transform(0, -1, 1, 0, 0, height)
            _draw_ruler(canvas, _caption(pad, tiling, tile))
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def _draw_ink(canvas: Canvas, ink: list[Box], tile: Box) -> None:
    """As one path, or a viewer draws pale seams between neighbouring cells."""
    middle_x, middle_y = (tile.left + tile.right) / 2, (tile.bottom + tile.top) / 2
    path = canvas.beginPath()
    path.moveTo(0, 0)
    for box in ink:
        left, right = max(box.left, tile.left - BLEED), min(box.right, tile.right + BLEED)
        bottom, top = max(box.bottom, tile.bottom - BLEED), min(box.top, tile.top + BLEED)
        if left < right and bottom < top:
            path.rect(
                *(METRE * side for side in (left - middle_x, bottom - middle_y, right - left, top - bottom))
            )
    canvas.drawPath(path, stroke=0, fill=1)


def _draw_cuts(canvas: Canvas, tile: Box) -> None:
    """Under the ink, so that no pale line is left across a tag."""
    right, top = (tile.right - tile.left) * METRE / 2, (tile.top - tile.bottom) * METRE / 2
    for side in (-1, 1):
        canvas.line(side * right, -top - CUT_OVERRUN, side * right, top + CUT_OVERRUN)
        canvas.line(-right - CUT_OVERRUN, side * top, right + CUT_OVERRUN, side * top)


def _draw_joins(canvas: Canvas, tiling: Tiling, tile: Tile) -> None:
    """Along each inner edge: marks that meet the neighbour's, and that neighbour's name."""
    width, height = (tile.box.right - tile.box.left) * METRE, (tile.box.top - tile.box.bottom) * METRE
    for down, right in ((-1, 0), (0, -1), (1, 0), (0, 1)):
        length, distance = (width, height / 2) if down else (height, width / 2)
        row, column = tile.row + down, tile.column + right
        if 0 <= row < tiling.rows and 0 <= column < tiling.columns:
            for place in MARK_PLACES:
                along = (place - 0.5) * length
                canvas.line(along, distance - MARK_LENGTH, along, distance + MARK_LENGTH)
            canvas.drawRightString(
                length / 2 - mm, distance + MARK_LENGTH, f"joins {_tile_name(row, column)}"
            )
        canvas.rotate(90)


def _draw_ruler(canvas: Canvas, caption: str) -> None:
    for millimetres in range(RULER_MILLIMETRES + 1):
        x = RULER_START + millimetres * mm
        tick = 3 * mm if millimetres % 10 == 0 else 2 * mm if millimetres % 5 == 0 else 1.2 * mm
        canvas.line(x, EDGE, x, EDGE + tick)
    end = RULER_START + RULER_MILLIMETRES * mm
    canvas.line(RULER_START, EDGE, end, EDGE)
    canvas.drawString(end + MARK_LENGTH, EDGE, caption)


def _caption(pad: PadLayout, tiling: Tiling, tile: Tile) -> str:
    caption = f"Print at 100 %: this ruler is {RULER_MILLIMETRES} mm long.    {pad.family}"
    if len(tiling.tiles) == 1:
        return caption
    name = _tile_name(tile.row, tile.column)
    return f"{caption}    Tile {name}, of {tiling.rows} rows by {tiling.columns} columns"


def _tile_name(row: int, column: int) -> str:
    return f"{row + 1}-{column + 1}"
