"""The charts of a flight. They show the truth where the log has it, and else the autopilot's estimate."""

import cmath
import math

import numpy as np

from alight.configs.mission import Mission
from alight.frames import Vec2
from alight.perception.layout import Box, black_boxes, sheet_box
from alight.records.charts import BLUE, GREEN, GREY, INK, ORANGE, RED, Band, Chart, Outline, Series, Style
from alight.records.report.history import Floats, History, Motion

SHADED_MODES = ("explore", "reacquire", "track", "land", "avoid", "manual", "failsafe")
FAINT_INK = "#c9d0d7"
SMALLEST_MISS = 0.005
CIRCLE_POINTS = 72


def from_above(motion: Motion, obstacles: list[Outline]) -> Chart:
    tracks = _tracks(motion, np.eye(3)[:, :2])
    return Chart(
        "From above", "east, m", "north, m", tracks, equal=True, shapes=obstacles, wide=bool(obstacles)
    )


def from_the_side(motion: Motion, wide: bool) -> Chart:
    """Seen square to the direction in which the vehicle travelled furthest."""
    places = np.nan_to_num(motion.vehicle[:, 0] + 1j * motion.vehicle[:, 1])
    angle = cmath.phase(places[np.abs(places - places[0]).argmax()] - places[0])
    onto_page = np.array([[math.cos(angle), 0], [math.sin(angle), 0], [0, 1]])
    bearing = round(90 - math.degrees(angle)) % 360
    x_label = f"along the bearing {bearing:03}°, m"
    return Chart("From the side", x_label, "up, m", _tracks(motion, onto_page), wide=wide)


def _tracks(motion: Motion, onto_page: Floats) -> list[Series]:
    vehicle, pad = motion.vehicle @ onto_page, motion.pad @ onto_page
    return [
        Series("pad", pad[:, 0], pad[:, 1], "line", ORANGE),
        Series("vehicle", vehicle[:, 0], vehicle[:, 1], "line", BLUE),
        Series("start", vehicle[:1, 0], vehicle[:1, 1], "dots", GREEN),
        Series("end", vehicle[-1:, 0], vehicle[-1:, 1], "dots", INK),
    ]


def over_time(history: History, gear_height: float) -> list[Chart]:
    heights, misses = [], []
    sources: tuple[tuple[str, Motion, Style, str], ...] = (
        ("true", history.truth, "line", BLUE),
        ("estimated", history.estimate, "dashed", RED),
    )
    for name, motion, style, colour in sources:
        if motion:
            east, north, up = (motion.vehicle - motion.pad).T
            miss = np.maximum(np.hypot(east, north), SMALLEST_MISS)
            heights.append(Series(name, motion.times, up - gear_height, style, colour))
            misses.append(Series(name, motion.times, miss, style, colour))
    motion = history.truth or history.estimate
    if not history.truth:
        heights.append(Series("above the take-off point", motion.times, motion.vehicle[:, 2], "line", BLUE))
    speeds = [
        Series("vehicle", motion.times, motion.speed, "line", BLUE),
        Series("pad", motion.times, motion.pad_speed, "line", ORANGE),
    ]
    ranges = [
        Series(f"range finder {sensor}", readings[::2], readings[1::2], "dots")
        for sensor, readings in sorted(history.ranges.items())
    ]
    bands = _mode_bands(history)
    charts = [
        Chart("Height above the pad", "time, s", "m", heights, bands=bands, wide=True),
        Chart("Horizontal miss", "time, s", "m", misses, log_y=True, bands=bands, wide=True),
        Chart("Speed over the ground", "time, s", "m/s", speeds, bands=bands, wide=True),
        Chart("Range readings", "time, s", "m", ranges, bands=bands, wide=True),
    ]
    return [chart for chart in charts if any(np.isfinite(series.ys).any() for series in chart.series)]


def _mode_bands(history: History) -> list[Band]:
    bands: list[Band] = []
    for start, end, mode, _ in history.stays:
        name = next((part for part in mode.split(".") if part in SHADED_MODES), None)
        if name and bands and (bands[-1].name, bands[-1].end) == (name, start):
            start = bands.pop().start
        if name:
            bands.append(Band(start, end, name))
    return bands


def on_the_pad(mission: Mission, true_point: Vec2 | None, estimated_point: Vec2 | None) -> Chart:
    shapes = [Outline(_corners(sheet_box(mission.pad)), GREY)]
    shapes += [Outline(_corners(box), FAINT_INK, 1.0) for box in black_boxes(mission.pad)]
    limit = mission.landing.max_miss * np.exp(1j * np.linspace(0, math.tau, CIRCLE_POINTS))
    points = (("estimated", estimated_point, RED), ("true", true_point, BLUE))
    series = [
        Series("limit", limit.real, limit.imag, "dashed", INK),
        *(Series(name, point[:1], point[1:], "dots", colour) for name, point, colour in points if point),
    ]
    return Chart("Touchdown on the pad", "right, m", "up the pad, m", series, equal=True, shapes=shapes)


def _corners(box: Box) -> list[Vec2]:
    return [(box.left, box.bottom), (box.right, box.bottom), (box.right, box.top), (box.left, box.top)]
