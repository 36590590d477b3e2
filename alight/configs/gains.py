"""Loop gains, as `alight learn gains` writes them."""

from typing import Annotated

from alight.configs.fields import Section, setting
from alight.configs.stored import stored


class PidGains(Section):
    p: float = setting(..., "", "Proportional gain.", gt=0, le=1000)
    i: float = setting(0.0, "", "Integral gain.", ge=0, le=1000)
    d: float = setting(0.0, "", "Derivative gain.", ge=0, le=1000)


class Gains(Section):
    velocity: PidGains | None = setting(
        None,
        "",
        "From velocity error to acceleration. Unset: derived from the lags that the vehicle declares.",
    )


StoredGains = Annotated[Gains, stored("gains")]
