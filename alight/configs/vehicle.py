"""The aircraft and the link to it."""

from alight.configs.fields import Section, setting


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
    options: dict[str, str | float | bool] = setting({}, "", "Settings of one kind of vehicle; see its page.")
