"""Where tags might be, for a fraction of the cost of reading the whole frame.

The detector spends its time on faint texture and noise. Here only strong contrast counts, and only outlines
that could be a square in perspective are passed on to it.
"""

import math

import cv2
import numpy as np

from alight.perception.camera import Image
from alight.perception.crops import Crop, halved

NEIGHBOURHOOD = np.ones((5, 5), np.uint8)
DARK_SHARE = 0.56
"""Ink is at most this share of the grey level of the paper beside it, in any light."""
FAINTEST_CONTRAST = 12
SMALLEST_EDGE = 9
LEAST_FILL = 0.76
"""Of the tightest rectangle round an outline's hull."""
MOST_OBLONG = 4.0
WHITE_BIT = 0.45
"""Somewhere in its middle, a tag gets this far from its darkest grey to its lightest. A stone does not."""
MOST_CANDIDATES = 8
MARGIN = 0.2


def candidates(image: Image, square_cells: int) -> list[Crop]:
    """Crops round dark, roughly square outlines, those with the most contrast first."""
    small = halved(image)
    lightest, darkest = cv2.dilate(small, NEIGHBOURHOOD), cv2.erode(small, NEIGHBOURHOOD)
    inked = cv2.compare(darkest, cv2.addWeighted(lightest, DARK_SHARE, lightest, 0, 0), cv2.CMP_LT)
    clear = cv2.threshold(cv2.subtract(lightest, darkest), FAINTEST_CONTRAST, 255, cv2.THRESH_BINARY)[1]
    halfway = cv2.addWeighted(lightest, 0.5, darkest, 0.5, 0)
    threshold = cv2.resize(cv2.bitwise_and(halfway, cv2.bitwise_and(inked, clear)), None, fx=2, fy=2)
    dark = cv2.compare(image[: threshold.shape[0], : threshold.shape[1]], threshold, cv2.CMP_LT)
    scored = []
    for outline in cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        is_hole = len(outline) < 3 * SMALLEST_EDGE or cv2.contourArea(outline, oriented=True) > 0
        if is_hole or not (edge := _square_edge(outline)):
            continue
        left, top, width, height = cv2.boundingRect(outline)
        low, high, _, _ = cv2.minMaxLoc(image[top : top + height, left : left + width])
        middle = image[
            top + height // 4 : top + height - height // 4, left + width // 4 : left + width - width // 4
        ]
        if cv2.minMaxLoc(middle)[1] < low + WHITE_BIT * (high - low):
            continue
        crop = Crop(left, top, left + width, top + height, edge / square_cells).moved(0, MARGIN * edge + 2)
        scored.append(((high - low) / (high + low + FAINTEST_CONTRAST), crop))
    return [crop for _, crop in sorted(scored, reverse=True)[:MOST_CANDIDATES]]


def _square_edge(outline: cv2.typing.MatLike) -> float | None:
    hull = cv2.convexHull(outline)
    short, long = sorted(cv2.minAreaRect(hull)[1])
    if (
        short < SMALLEST_EDGE
        or long > MOST_OBLONG * short
        or cv2.contourArea(hull) < LEAST_FILL * short * long
    ):
        return None
    return math.sqrt(short * long) + 1
