"""A pad's layout, as printed: x right, y up, metres from the landing point."""

from collections import Counter
from itertools import combinations
from typing import Annotated, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from alight.configs.fields import Section, setting
from alight.configs.stored import stored
from alight.errors import suggestion

ROUNDING = 1e-6


class Family(NamedTuple):
    ids: int
    square_cells: int
    """Cells along the square that the detector finds, whose edge is a tag's `size`."""
    total_cells: int
    """Cells along the official bitmap."""
    correctable_bits: int
    """Few for short codes, which would be found in noise, and for long lists, whose tables take gigabytes."""
    bits_outside: bool = False
    """The square is white inside a black frame, and some of the bits lie outside that frame."""

    @property
    def ink_ratio(self) -> float:
        """The edge of all that is printed for a tag, over its `size`."""
        return self.total_cells / self.square_cells if self.bits_outside else 1.0


FAMILIES = {
    "tag16h5": Family(30, 6, 8, 0),
    "tag25h9": Family(35, 7, 9, 1),
    "tag36h11": Family(587, 8, 10, 2),
    "tagCircle21h7": Family(38, 5, 9, 0, bits_outside=True),
    "tagCircle49h12": Family(65535, 5, 11, 1, bits_outside=True),
    "tagCustom48h12": Family(42211, 6, 10, 1, bits_outside=True),
    "tagStandard41h12": Family(2115, 5, 9, 1, bits_outside=True),
    "tagStandard52h13": Family(48714, 6, 10, 1, bits_outside=True),
}
DEFAULT_FAMILY = "tag36h11"


def family_name(typed: str) -> str:
    """The detector's spelling of a family typed in any letter case, with or without `tag`."""
    for name in FAMILIES:
        if name.lower() == "tag" + typed.strip().lower().removeprefix("tag"):
            return name
    raise ValueError(f"{typed!r} is not one of {', '.join(FAMILIES)}.{suggestion(typed, FAMILIES)}")


class PadTag(Section):
    id: int = setting(..., "", "The tag's number in its family.", ge=0)
    size: float = setting(..., "m", "The edge of the black square.", ge=0.001, le=20)
    x: float = setting(0.0, "m", "The tag's centre, right of the landing point.", ge=-50, le=50)
    y: float = setting(0.0, "m", "The tag's centre, above the landing point.", ge=-50, le=50)


Edge = Annotated[float, Field(gt=0, le=150)]


class PadLayout(Section):
    family: str = setting(DEFAULT_FAMILY, "", "The AprilTag family.")
    size: tuple[Edge, Edge] = setting(
        ..., "m", "Width and height of the sheet, which is centred on the tags."
    )
    tags: tuple[PadTag, ...] = setting(..., "", "The tags, all upright.", min_length=1, max_length=256)

    @property
    def ink_bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top of the box round the tags."""
        half = FAMILIES[self.family].ink_ratio / 2
        return (
            min(tag.x - tag.size * half for tag in self.tags),
            min(tag.y - tag.size * half for tag in self.tags),
            max(tag.x + tag.size * half for tag in self.tags),
            max(tag.y + tag.size * half for tag in self.tags),
        )

    @field_validator("family")
    @classmethod
    def _spell_family(cls, typed: str) -> str:
        return family_name(typed)

    @model_validator(mode="after")
    def _check_ids(self) -> Self:
        count = FAMILIES[self.family].ids
        for number, uses in Counter(tag.id for tag in self.tags).items():
            if uses > 1:
                raise ValueError(f"tag id {number} is repeated")
            if number >= count:
                raise ValueError(f"{self.family} has no id {number}; its ids run from 0 to {count - 1}")
        return self

    @model_validator(mode="after")
    def _check_spacing(self) -> Self:
        family = FAMILIES[self.family]
        for a, b in combinations(self.tags, 2):
            gap = max(abs(a.x - b.x), abs(a.y - b.y)) - (a.size + b.size) * family.ink_ratio / 2
            needed = 0.0 if family.bits_outside else min(a.size, b.size) / family.square_cells / 2
            if gap < -ROUNDING:
                raise ValueError(f"tags {a.id} and {b.id} overlap")
            if gap < needed - ROUNDING:
                raise ValueError(f"tags {a.id} and {b.id} need at least {needed:.3g} m of white between them")
        return self

    @model_validator(mode="after")
    def _check_sheet(self) -> Self:
        left, bottom, right, top = self.ink_bounds
        if right - left > self.size[0] + ROUNDING or top - bottom > self.size[1] + ROUNDING:
            raise ValueError(
                f"the tags span {right - left:.4g} × {top - bottom:.4g} m, "
                f"which runs off the {self.size[0]:g} × {self.size[1]:g} m sheet"
            )
        return self


StoredPad = Annotated[PadLayout, stored("pads")]
