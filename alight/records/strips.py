"""A strip chart of one value over time, as plain SVG.

Loading Matplotlib takes longer than replaying a short clip, so a replay's report draws these instead.
"""

import math
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import NDArray

from alight.records.charts import BLUE, GREY, INK

WIDTH, HEIGHT = 1100, 190
LEFT, RIGHT, TOP, BOTTOM = 56, 1080, 36, 160
GRID = "#e9edf1"
PEN = f'fill="none" stroke="{BLUE}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"'


@dataclass(frozen=True, slots=True, eq=False)
class Strip:
    title: str
    times: NDArray[np.float64]
    values: NDArray[np.float64]
    """From zero up. NaN leaves a gap."""
    x_unit: str = "s"
    wide = True

    def svg(self) -> str:
        known = np.isfinite(self.values)
        start, span = self.times.min(), float(np.ptp(self.times)) or 1.0
        levels = _ticks(float(self.values[known].max(initial=0)) or 1.0, 3)
        parts = [
            _text(LEFT, TOP - 16, self.title, "start", f'fill="{INK}" font-weight="bold" font-size="14"')
        ]
        for level in levels:
            y = BOTTOM - level / levels[-1] * (BOTTOM - TOP)
            parts += [
                f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="{GRID}"/>',
                _text(LEFT - 8, y + 4, f"{level:g}"),
            ]
        for tick in _ticks(span, 10):
            if tick <= span:
                label = f"{start + tick:g} {self.x_unit}"
                parts.append(_text(LEFT + tick / span * (RIGHT - LEFT), BOTTOM + 20, label, "middle"))
        columns = np.rint((self.times - start) / span * (RIGHT - LEFT)).astype(int)
        line = _line(columns, BOTTOM - self.values / levels[-1] * (BOTTOM - TOP))
        parts.append(f'<path d="{line}" {PEN}/>')
        return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" font-size="12" fill="{GREY}">{"".join(parts)}</svg>'


def _line(columns: NDArray[np.int_], heights: NDArray[np.float64]) -> str:
    """Spans the lowest to the highest value in each column of pixels, so that no spike is lost."""
    firsts = np.flatnonzero(np.diff(columns, prepend=-1))
    extremes = (np.fmin.reduceat(heights, firsts).tolist(), np.fmax.reduceat(heights, firsts).tolist())
    steps, pen = [], "M"
    for column, top, bottom in zip(columns[firsts].tolist(), *extremes, strict=True):
        if not math.isnan(top):
            steps.append(f"{pen}{LEFT + column} {top:.1f}V{bottom:.1f}")
        pen = "M" if math.isnan(top) else "L"
    return "".join(steps)


def _ticks(largest: float, most: int) -> list[float]:
    """Round steps from zero to at least `largest`."""
    decade = 10.0 ** math.floor(math.log10(largest / most))
    step = next(decade * factor for factor in (1, 2, 5, 10, 20) if decade * factor * most >= largest)
    return [step * count for count in range(math.ceil(largest / step) + 1)]


def _text(x: float, y: float, text: str, anchor: str = "end", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{escape(text)}</text>'
