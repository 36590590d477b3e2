"""The aircraft and the link to it."""

from alight.configs.fields import Section, setting

SIMULATED_KINDS = ("quadrotor", "flapper")


class ResponseSettings(Section):
    """Unset values are those of the vehicle's kind. Too long a lag costs accuracy; too short, stability."""

    velocity_gain: float | None = setting(
        None, "1/s", "Acceleration that its own loop asks for each m/s of velocity error.", gt=0, le=20
    )
    velocity_damping: float | None = setting(
        None,
        "",
        "The share of its present acceleration that the same loop asks to have taken off.",
        ge=0,
        le=1,
    )
    tilt_lag: float | None = setting(None, "s", "The time constant of a change of tilt.", ge=0.01, le=2)
    climb_lag: float | None = setting(
        None, "s", "The time constant of a change of climb rate.", ge=0.01, le=3
    )
    command_delay: float | None = setting(
        None, "s", "From sending a command to its first effect.", ge=0, le=1
    )


class VehicleSettings(Section):
    kind: str = setting(
        "quadrotor",
        "",
        "`quadrotor` or `flapper` (simulated), `px4`, `ardupilot`, `bebop`, `ardrone`, `ros2`, "
        "a plug-in's name or `module:Class`.",
    )
    link: str | None = setting(None, "", "How to reach a real vehicle; see its page.")
    gear_height: float = setting(0.15, "m", "The body's origin above the feet.", ge=0, le=2)
    radius: float = setting(0.33, "m", "From the body's origin to the rotor tips.", gt=0, le=5)
    response: ResponseSettings = setting({}, "", "How quickly a real vehicle follows commands.")
    options: dict[str, str | int | float | bool] = setting(
        {}, "", "Settings of one kind of vehicle; see its page."
    )
