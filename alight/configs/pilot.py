"""The weights of the vision landing network, as `alight learn pilot` writes them."""

from typing import Annotated, Literal

from pydantic import Field

from alight.configs.fields import Section, setting
from alight.configs.stored import stored

Weight = Annotated[float, Field(ge=-100, le=100)]
Row = tuple[Weight, Weight, Weight, Weight]
Matrix = tuple[Row, Row, Row, Row]


class PilotWeights(Section):
    format: Literal[1] = setting(1, "", "The version of this file's format.")
    hidden: Matrix = setting(
        ..., "", "From the forward, left, yaw and height errors to the four hidden units."
    )
    output: Matrix = setting(
        ..., "", "From the hidden units to forward and left speed, yaw rate and climb rate."
    )


StoredPilot = Annotated[PilotWeights | None, stored("weights")]
DEFAULT_PILOT = "pilot"
