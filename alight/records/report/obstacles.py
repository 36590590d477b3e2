"""Draws a simulated flight's obstacles on its map."""

from collections.abc import Sequence

from alight.configs.obstacles import ObstacleSettings
from alight.records.charts import GREY, INK, Outline

SOLID, FAINT = 0.6, 0.12


def obstacle_outlines(obstacles: Sequence[ObstacleSettings], duration: float) -> list[Outline]:
    """One that moves is solid where it starts and faint along its way. A ceiling is faint."""
    shapes = []
    for obstacle in obstacles:
        start, end = obstacle.outline(0.0), obstacle.outline(duration)
        if start != end:
            for corner in range(len(start)):
                swept = (start[corner - 1], start[corner], end[corner], end[corner - 1])
                shapes.append(_outline(swept, GREY, FAINT / 2))
        shapes.append(_outline(start, INK, FAINT if obstacle.kind == "ceiling" else SOLID))
    return shapes


def _outline(points: Sequence[complex], colour: str, fill: float) -> Outline:
    return Outline([(point.real, point.imag) for point in points], colour, fill)
