"""A whole pad as one picture that knows its printed size."""

import io

from PIL import Image

from alight.configs.pad import PadLayout
from alight.errors import InputError
from alight.perception.layout import black_boxes, draw_pad, sheet_box

INCH = 0.0254
MILLIMETRES = 1000
PIXELS_PER_METRE = (10_000, 5000, 2000, 1000, 500, 200, 100, 40)
"""Whole fractions of a millimetre, so that the edges of most tags fall between pixels."""
USUAL_SIDE = 6000
LARGEST_SIDE = 20_000


def pad_svg(pad: PadLayout) -> str:
    sheet = sheet_box(pad)
    width, height = (f"{side * MILLIMETRES:.3f}" for side in pad.size)
    outlines = []
    for ink in black_boxes(pad):
        left, right = ((x - sheet.left) * MILLIMETRES for x in (ink.left, ink.right))
        top, bottom = ((sheet.top - y) * MILLIMETRES for y in (ink.top, ink.bottom))
        outlines.append(f"M{left:.3f} {top:.3f}H{right:.3f}V{bottom:.3f}H{left:.3f}z")
    # One path, or a viewer draws pale seams between neighbouring cells.
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
        f'viewBox="0 0 {width} {height}">\n<rect width="{width}" height="{height}" fill="#fff"/>\n'
        f'<path fill="#000" d="{"".join(outlines)}"/>\n</svg>\n'
    )


def pad_png(pad: PadLayout, dpi: float | None = None) -> bytes:
    longest = max(pad.size)
    # PNG states its resolution in whole pixels a metre.
    scale = round(dpi / INCH) if dpi else next(s for s in PIXELS_PER_METRE if s * longest <= USUAL_SIDE)
    if scale * longest > LARGEST_SIDE:
        raise InputError(
            f"--dpi: the picture would be {scale * longest:.0f} px long, and the limit is {LARGEST_SIDE}. "
            "SVG and PDF are sharp at any size."
        )
    content = io.BytesIO()
    Image.fromarray(draw_pad(pad, scale)).save(content, "PNG", dpi=(scale * INCH, scale * INCH))
    return content.getvalue()
