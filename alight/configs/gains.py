"""Loop gains, as `alight learn gains` writes them."""

from typing import Annotated, Literal

from alight.configs.fields import Section, setting
from alight.configs.stored import stored


class PidGains(Section):
    p: float = setting(..., "", "Proportional gain.", gt=0, le=1000)
    i: float = setting(0.0, "", "Integral gain.", ge=0, le=1000)
    d: float = setting(0.0, "", "Derivative gain.", ge=0, le=1000)


class AttitudeGains(Section):
    """Each axis asks for an angular acceleration of p·error + i·∫error − d·rate, in radians and seconds."""

    roll: PidGains = setting(..., "", "About the body's forward axis.")
    pitch: PidGains = setting(..., "", "About the body's left axis.")
    yaw: PidGains = setting(..., "", "About the body's up axis.")


class Gains(Section):
    format: Literal[1] = setting(1, "", "The version of this file's format.")
    velocity: PidGains | None = setting(
        None,
        "",
        "From velocity error to acceleration. Unset: derived from the lags that the vehicle declares.",
    )
    attitude: AttitudeGains | None = setting(
        None,
        "",
        "The simulated quadrotor's attitude loop; other vehicles keep their own. Unset: PX4's defaults.",
    )


StoredGains = Annotated[Gains, stored("gains")]
