"""The weights of the vision landing network, as `alight learn pilot` writes them."""

from typing import Annotated

from alight.configs.fields import Section
from alight.configs.stored import stored


class PilotWeights(Section):
    pass


StoredPilot = Annotated[PilotWeights | None, stored("weights")]
DEFAULT_PILOT: str | None = None
