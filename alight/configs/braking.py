"""Range finders, braking for what they see, and the weights that `alight learn brake` writes."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from alight.configs.fields import Section, setting
from alight.configs.stored import stored
from alight.frames import Vec3, norm, scale

Offset = Annotated[float, Field(ge=-2, le=2)]
Way = Literal["level", "up", "down"]
Direction = Literal["forward", "left", "right", "back", "up", "down"]
Learned = tuple[Annotated[float, Field(gt=0, le=40)], Annotated[float, Field(ge=0, le=3)]]

AXES: dict[str, Vec3] = {
    "forward": (1.0, 0.0, 0.0),
    "left": (0.0, 1.0, 0.0),
    "right": (0.0, -1.0, 0.0),
    "back": (-1.0, 0.0, 0.0),
    "up": (0.0, 0.0, 1.0),
    "down": (0.0, 0.0, -1.0),
}
STEEPEST_LEVEL_BEAM = math.sin(math.radians(40))


class RangefinderSettings(Section):
    source: Literal["vehicle"] = setting(
        "vehicle", "", "Where the readings come from: the vehicle's own link, or its simulation."
    )
    direction: Direction | Vec3 = setting(
        "forward", "", "Where the beam points: a name, or a vector forward, left and up."
    )
    position: tuple[Offset, Offset, Offset] = setting(
        (0.0, 0.0, 0.0), "m", "The sensor, forward, left and up from the body's origin."
    )
    min: float = setting(0.05, "m", "The least distance that it can measure.", ge=0, le=10)
    max: float = setting(25.0, "m", "The greatest distance at which it is sure to see.", ge=1.5, le=600)

    @model_validator(mode="after")
    def _can_measure(self) -> Self:
        if self.min >= self.max:
            raise ValueError(f"min ({self.min:g} m) must be less than max ({self.max:g} m)")
        if not isinstance(self.direction, str) and not 1e-6 < norm(self.direction) < 1e6:
            raise ValueError("direction must be a vector of some length, such as [1, 0, 0]")
        return self

    @property
    def axis(self) -> Vec3:
        """The beam's unit vector in the body frame."""
        if isinstance(self.direction, str):
            return AXES[self.direction]
        return scale(self.direction, 1 / norm(self.direction))

    @property
    def way(self) -> Way:
        rise = self.axis[2]
        return "level" if abs(rise) < STEEPEST_LEVEL_BEAM else "up" if rise > 0 else "down"


class BrakeWeights(Section):
    format: Literal[1] = setting(1, "", "The version of this file's format.")
    level: tuple[Learned, ...] = setting(
        ...,
        "",
        "Pairs of a speed in level flight and the weight learned at it.",
        min_length=1,
        max_length=100,
    )
    up: tuple[Learned, ...] = setting(..., "", "The same, climbing.", min_length=1, max_length=100)
    down: tuple[Learned, ...] = setting(..., "", "The same, descending.", min_length=1, max_length=100)


class BrakingSettings(Section):
    controller: str = setting("ico", "", "`ico`, `reflex`, `px4`, `mpc` or `module:Class`.")
    clearance: float = setting(
        0.5, "m", "The least gap to keep between the vehicle and an obstacle.", ge=0.1, le=20
    )
    weights: Annotated[BrakeWeights, stored("weights")] = setting(
        "brake", "", "The `ico` controller's weights, from `alight learn brake`."
    )
    learning_rate: float = setting(0.3, "", "Of the `ico` controller. Zero freezes its weights.", ge=0, le=1)
    look_ahead: float = setting(
        2.5, "s", "`ico` attends to what lies this far ahead, and always to the first 2.5 m.", ge=0, le=10
    )
