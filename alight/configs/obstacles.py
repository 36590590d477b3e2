"""The simulator's obstacles, and its range finders as they really are."""

import math
from typing import Annotated, Literal

from pydantic import Field

from alight.configs.fields import Section, setting
from alight.frames import direction

Place = Annotated[float, Field(ge=-100_000, le=100_000)]
Speed = Annotated[float, Field(ge=-40, le=40)]

WALL_THICKNESS = CEILING_THICKNESS = 0.3
WIDTHS = {"wall": 4.0, "pole": 0.3, "ceiling": 20.0}
POLE_SIDES = 16


class ObstacleSettings(Section):
    kind: Literal["wall", "pole", "ceiling"] = setting(
        "wall", "", "A box on the ground, an upright cylinder, or a level slab in the air."
    )
    position: tuple[Place, Place] = setting(..., "m", "Of its centre, east and north of the take-off point.")
    height: float = setting(
        10.0, "m", "Of its top above the ground; of a ceiling's underside.", gt=0, le=1000
    )
    width: float | None = setting(
        None, "m", "North to south, or a pole's diameter. Unset: 4, 0.3 or 20 by kind.", gt=0, le=10_000
    )
    depth: float | None = setting(
        None, "m", "East to west. Unset: a wall is 0.3 thick, and a ceiling is square.", gt=0, le=10_000
    )
    turn_deg: float = setting(0.0, "°", "Turns it anticlockwise about its centre.", ge=-360, le=360)
    velocity: tuple[Speed, Speed] = setting((0.0, 0.0), "m/s", "East and north, from when the vehicle arms.")

    @property
    def half_size(self) -> complex:
        """Half its depth and half its width, before it is turned."""
        width = self.width or WIDTHS[self.kind]
        depth = (
            width if self.kind == "pole" else self.depth or (WALL_THICKNESS if self.kind == "wall" else width)
        )
        return complex(depth, width) / 2

    @property
    def heights(self) -> tuple[float, float]:
        return (
            (self.height, self.height + CEILING_THICKNESS) if self.kind == "ceiling" else (0.0, self.height)
        )

    @property
    def facing(self) -> complex:
        return direction(math.radians(self.turn_deg))

    def outline(self, time: float) -> list[complex]:
        """From above."""
        half = self.half_size
        corners = [half, -half.conjugate(), -half, half.conjugate()]
        if self.kind == "pole":
            corners = [half.real * direction(math.tau * side / POLE_SIDES) for side in range(POLE_SIDES)]
        return [complex(*self.position) + complex(*self.velocity) * time + self.facing * c for c in corners]


class LidarSettings(Section):
    rate: float = setting(50.0, "Hz", "Readings a second.", ge=1, le=100)
    noise: float = setting(0.025, "m", "Standard deviation within 5 m; four times that beyond.", ge=0, le=1)
    stray_zeros: float = setting(0.01, "", "The share of readings that are zero.", ge=0, le=1)
    false_echoes: float = setting(
        0.002, "", "The share of readings that are any distance at all.", ge=0, le=1
    )
    dropout_every: float | None = setting(
        5.0, "s", "It hears no echo for up to 0.3 s this often, on average. Unset: never.", ge=0.1, le=3600
    )
    stuck_every: float | None = setting(
        60.0, "s", "It sticks at zero for 0.4 to 1 s this often, on average. Unset: never.", ge=0.1, le=3600
    )
    fails_at: float | None = setting(None, "s", "It falls silent for good at this time. Unset: never.", ge=0)
