"""The simulated world. The autopilot never sees these settings. The defaults are the landing benchmark's."""

from typing import Annotated, Literal

from alight.configs.calibration import Calibration
from alight.configs.fields import Section, setting
from alight.configs.obstacles import LidarSettings, ObstacleSettings
from alight.configs.stored import stored


class PlatformSettings(Section):
    motion: Literal["straight", "weave", "circle", "eight", "erratic", "crossing"] = setting(
        "straight",
        "",
        "How the platform drives. A `crossing` passes under the search's centre, then reverses.",
    )
    speed: float = setting(
        0.0,
        "m/s",
        "Nominal: each flight draws up to 10 % or 0.5 m/s more or less. Zero stands still.",
        ge=0,
        le=40,
    )
    radius: float = setting(10.0, "m", "Of the circle, or of each loop of the eight.", ge=0.5, le=10_000)
    size: float = setting(1.2, "m", "The side of the square deck.", ge=0.1, le=100)
    height: float = setting(0.5, "m", "Of the deck above the ground.", ge=0, le=50)
    friction: float = setting(0.9, "", "Between the feet and the deck or the ground.", ge=0, le=2)
    heave: float = setting(0.0, "m", "The deck's greatest rise and fall.", ge=0, le=5)
    roll_deg: float = setting(0.0, "°", "The deck's greatest roll.", ge=0, le=45)
    pitch_deg: float = setting(0.0, "°", "The deck's greatest pitch.", ge=0, le=45)
    within: float = setting(
        8.0,
        "m",
        "For a spiral or lawnmower, it starts anywhere this near the search's centre.",
        ge=0,
        le=2000,
    )
    lead: float = setting(9.0, "m", "For a path, it waits this far along it.", ge=0, le=100_000)
    off_path: float = setting(1.5, "m", "Its route lies up to this far from a path or a hover.", ge=0, le=100)
    climb_time: float = setting(
        2.0, "s", "How long the vehicle takes to begin its search. The platform waits as long.", ge=0, le=600
    )


class WindSettings(Section):
    speed: float = setting(2.0, "m/s", "The mean, from a random bearing.", ge=0, le=40)
    gustiness: float = setting(
        0.2, "", "The gusts' standard deviation as a share of the mean; half that vertically.", ge=0, le=1
    )
    gust_time: float = setting(1.5, "s", "The gusts' correlation time.", ge=0.05, le=100)


class CommandSettings(Section):
    latency: float = setting(0.03, "s", "From the autopilot to the vehicle.", ge=0, le=1)
    takes: Literal["velocity", "tilt", "both"] | None = setting(
        None, "", "Which horizontal parts of a command get through. Unset: all that the airframe obeys."
    )


class TelemetrySettings(Section):
    rate: float = setting(50.0, "Hz", "Samples a second.", ge=1, le=100)
    latency: float = setting(0.02, "s", "From the vehicle to the autopilot.", ge=0, le=1)
    velocity_error: float = setting(
        0.05, "m/s", "Standard deviation on each axis. It integrates into position drift.", ge=0, le=2
    )
    velocity_error_time: float = setting(2.0, "s", "That error's correlation time.", ge=0.05, le=1000)
    tilt_bias_deg: float = setting(0.5, "°", "Standard deviation of each flight's bias.", ge=0, le=10)
    tilt_noise_deg: float = setting(0.25, "°", "Standard deviation of each sample's noise.", ge=0, le=10)
    heading_bias_deg: float = setting(2.0, "°", "Standard deviation of each flight's bias.", ge=0, le=45)
    accelerometer_noise: float = setting(0.3, "m/s²", "Standard deviation of each sample.", ge=0, le=10)


class SimCameraSettings(Section):
    lens: Annotated[Calibration | None, stored("cameras")] = setting(
        None, "", "The real lens. Unset: `camera.calibration`, with the errors below."
    )
    focal_error: float = setting(
        0.01, "", "The calibration's focal length is off by this share.", ge=0, le=0.3
    )
    centre_error: float = setting(2.0, "px", "Its principal point is off by this much.", ge=0, le=100)
    mounting_error_deg: float = setting(1.0, "°", "The camera is tilted and turned this much.", ge=0, le=20)
    levelled: bool = setting(False, "", "The picture is stabilised in roll and pitch.")
    rate: float = setting(30.0, "Hz", "Frames a second.", ge=1, le=100)
    latency: float = setting(0.08, "s", "From exposure to arrival.", ge=0, le=2)
    jitter: float = setting(0.01, "s", "Each frame is up to this much earlier or later.", ge=0, le=0.5)
    exposure_time: float = setting(0.002, "s", "It sets the motion blur.", ge=0, le=0.1)
    readout_time: float = setting(0.0, "s", "Of a rolling shutter, from top row to bottom.", ge=0, le=0.1)
    noise: float = setting(3.0, "grey levels", "Standard deviation of each pixel.", ge=0, le=50)
    vibration_deg: float = setting(0.0, "°", "The amplitude of the camera's shaking.", ge=0, le=5)
    vibration_rate: float = setting(80.0, "Hz", "Its frequency.", gt=0, le=1000)
    blackout_every: float | None = setting(
        None, "s", "The video stops for 0.2 to 1 s this often, on average. Unset: never.", ge=1, le=3600
    )
    shadow: bool = setting(False, "", "A hard shadow lies across the pad.")
    foreign_tags: bool = setting(False, "", "Tags that are not the pad's travel beside it.")


class BatterySettings(Section):
    charge: float = setting(1.0, "", "The share of charge at the start.", gt=0, le=1)
    endurance: float = setting(900.0, "s", "How long a full battery hovers.", ge=1, le=86_400)


class SimSettings(Section):
    render: bool = setting(True, "", "Draw images. False: project the pad exactly and add matching noise.")
    mass_scale: float = setting(1.0, "", "Multiplies the vehicle's mass, but not its thrust.", ge=0.2, le=5)
    mass_spread: float = setting(
        0.1, "", "Each flight draws up to this share more or less mass.", ge=0, le=0.5
    )
    drag_scale: float = setting(1.0, "", "Multiplies the vehicle's drag.", ge=0, le=10)
    drag_spread: float = setting(0.2, "", "Each flight draws up to this share more or less drag.", ge=0, le=1)
    platform: PlatformSettings = setting({}, "", "What carries the pad.")
    wind: WindSettings = setting({}, "", "The wind and its gusts.")
    commands: CommandSettings = setting({}, "", "The link to the vehicle.")
    telemetry: TelemetrySettings = setting({}, "", "The vehicle's estimate of its own state.")
    camera: SimCameraSettings = setting({}, "", "The camera as it really is.")
    obstacles: tuple[ObstacleSettings, ...] = setting((), "", "What stands in the way.", max_length=200)
    lidar: LidarSettings = setting({}, "", "Each of `rangefinders` as it really is: a LIDAR-Lite v3.")
    battery: BatterySettings = setting({}, "", "The vehicle's battery.")
