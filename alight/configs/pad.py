"""A pad's layout, as printed: x right, y up, metres from the landing point."""

from typing import Annotated

from alight.configs.fields import Section, setting
from alight.configs.stored import stored


class PadTag(Section):
    id: int = setting(..., "", "The tag's number in its family.", ge=0)
    size: float = setting(..., "m", "The edge of the black square.", gt=0, le=20)
    x: float = setting(0.0, "m", "The tag's centre, right of the landing point.", ge=-50, le=50)
    y: float = setting(0.0, "m", "The tag's centre, above the landing point.", ge=-50, le=50)


class PadLayout(Section):
    family: str = setting("tag36h11", "", "The AprilTag family.")
    size: tuple[float, float] = setting(..., "m", "Width and height of the printed sheet.")
    tags: tuple[PadTag, ...] = setting(..., "", "The tags, all upright.", min_length=1, max_length=256)


StoredPad = Annotated[PadLayout, stored("pads")]
