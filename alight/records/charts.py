"""Charts as plain data, drawn in one style. Matplotlib is imported only when one is drawn."""

import io
import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from alight.frames import Vec2

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Style = Literal["line", "dashed", "dots", "marked", "bars"]

BLUE, ORANGE, GREEN, RED, GREY, INK = "#1f6fb2", "#e07b1a", "#2a9461", "#c93c37", "#7b8794", "#27313b"
PALETTE = (BLUE, ORANGE, GREEN, RED, "#8256b8", "#18a0ae", "#9a6a43", GREY)
MOST_POINTS = 2000
FEW_DOTS = 5
# Lengths on the page are in inches.
SIZE, WIDE_SIZE = (5.5, 3.7), (11.2, 2.5)
MARGINS = (0.8, 0.25, 0.42, 0.62)
LEGEND_KEY_WIDTH, LETTER_WIDTH, LEGEND_ROW_HEIGHT = 0.5, 0.058, 0.21
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "alight",
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9.5,
    "text.color": INK,
    "text.parse_math": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 10.5,
    "axes.labelcolor": INK,
    "axes.edgecolor": "#c5ccd3",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e9edf1",
    "xtick.color": "#5b6773",
    "ytick.color": "#5b6773",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.linewidth": 1.5,
}


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    """In the legend, unless empty."""
    xs: Any
    ys: Any
    """NaN or None leaves a gap."""
    style: Style = "line"
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class Outline:
    points: Sequence[Vec2]
    colour: str = GREY
    fill: float = 0.0
    """How opaque its inside is, from 0 to 1."""


@dataclass(frozen=True, slots=True)
class Band:
    """A shaded stretch of the x axis. Bands of one name share a colour."""

    start: float
    end: float
    name: str = ""


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series] = ()
    log_y: bool = False
    equal: bool = False
    """Both axes have the same scale, as on a map."""
    shapes: Sequence[Outline] = ()
    bands: Sequence[Band] = ()
    wide: bool = False

    def svg(self) -> str:
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with rc_context(STYLE), warnings.catch_warnings():
            # The browser sets the text, so a glyph that Matplotlib's own font lacks does not matter.
            warnings.simplefilter("ignore", UserWarning)
            figure = Figure()
            self._arrange(figure, self._draw(figure.subplots()))
            text = io.StringIO()
            figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
        return text.getvalue()[text.getvalue().index("<svg") :]

    def _draw(self, axes: "Axes") -> dict[str, Any]:
        """Returns the legend's entries."""
        from matplotlib.collections import PolyCollection

        legend = {}
        for (colour, fill), shapes in groupby(self.shapes, lambda shape: (shape.colour, shape.fill)):
            outlines = [shape.points for shape in shapes]
            axes.add_collection(
                PolyCollection(outlines, facecolor=(colour, fill), edgecolor=colour, linewidth=0.6)
            )
        axes.autoscale_view()
        dots = sum(len(series.ys) for series in self.series if series.style == "dots")
        for index, series in enumerate(self.series):
            colour = series.colour or PALETTE[index % len(PALETTE)]
            legend[series.name] = _draw_series(axes, series, colour, dot_size=7 if dots < FEW_DOTS else 3)
        names = list(dict.fromkeys(band.name for band in self.bands))
        for band in self.bands:
            colour = PALETTE[(names.index(band.name) + 2) % len(PALETTE)]
            legend[band.name] = axes.axvspan(band.start, band.end, color=colour, alpha=0.13, linewidth=0)
        axes.set(title=self.title, xlabel=self.x_label, ylabel=self.y_label)
        if self.log_y:
            _use_log_scale(axes)
        if self.equal:
            axes.set_aspect("equal", adjustable="datalim")
        legend.pop("", None)
        return legend

    def _arrange(self, figure: "Figure", legend: dict[str, Any]) -> None:
        """Fixed margins line up the axes of neighbouring charts, and take half the time of fitted ones."""
        width, height = WIDE_SIZE if self.wide else SIZE
        entry_width = LEGEND_KEY_WIDTH + LETTER_WIDTH * max(map(len, legend), default=0)
        columns = max(1, int(width / entry_width))
        legend_height = LEGEND_ROW_HEIGHT * math.ceil(len(legend) / columns)
        height += legend_height
        figure.set_size_inches(width, height)
        left, right, top, bottom = MARGINS
        figure.subplots_adjust(
            left / width, (bottom + legend_height) / height, 1 - right / width, 1 - top / height
        )
        if legend:
            figure.legend(legend.values(), legend, loc="lower center", ncols=columns, columnspacing=1.2)


def _use_log_scale(axes: "Axes") -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("{x:g}" if high < 10 * low else "")


def _draw_bars(axes: "Axes", names: Sequence[str], heights: NDArray[np.float64], colour: str) -> Any:
    bars = axes.bar(names, np.nan_to_num(heights), width=0.7, color=colour)
    axes.bar_label(bars, ["∞" if math.isnan(height) else f"{height:.3g}" for height in heights])
    axes.set_ylim(0, 1.12 * np.nanmax(heights, initial=0) or 1)
    return bars


def _draw_series(axes: "Axes", series: Series, colour: str, dot_size: float) -> Any:
    ys = np.asarray(series.ys, dtype=float)
    ys = np.where(np.isfinite(ys), ys, np.nan)
    if series.style == "bars":
        return _draw_bars(axes, series.xs, ys, colour)
    kept = _thinned(ys)
    xs = np.asarray(series.xs, dtype=float)[kept]
    looks: dict[str, Any] = {
        "line": {},
        "dashed": {"linestyle": (0, (4, 2)), "linewidth": 1.2},
        "dots": {"linestyle": "none", "marker": "o", "markersize": dot_size},
        "marked": {"marker": "o", "markersize": 4},
    }
    return axes.plot(xs, ys[kept], color=colour, **looks[series.style])[0]


def _thinned(values: NDArray[np.float64]) -> Any:
    """The indices of the lowest and highest value of each short stretch, so that no spike is lost."""
    if len(values) <= MOST_POINTS:
        return slice(None)
    length = -(-2 * len(values) // MOST_POINTS)
    stretches = np.pad(values, (0, -len(values) % length), mode="edge").reshape(-1, length)
    starts = np.arange(len(stretches)) * length
    gaps = np.isnan(stretches)
    lowest = starts + np.where(gaps, np.inf, stretches).argmin(axis=1)
    highest = starts + np.where(gaps, -np.inf, stretches).argmax(axis=1)
    return np.unique([0, *lowest, *highest, len(values) - 1])
