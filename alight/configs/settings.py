"""All that the autopilot is told before a flight."""

import math
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from alight.configs.baselines import BaselineSettings
from alight.configs.braking import BrakingSettings, RangefinderSettings
from alight.configs.calibration import StoredCalibration
from alight.configs.fields import Section, setting
from alight.configs.gains import StoredGains
from alight.configs.pad import StoredPad
from alight.configs.pilot import DEFAULT_PILOT, StoredPilot
from alight.configs.vehicle import VehicleSettings
from alight.frames import BODY_FROM_DOWNWARD_CAMERA, Pose, from_euler, multiply

Distance = Annotated[float, Field(ge=-100_000, le=100_000)]
Offset = Annotated[float, Field(ge=-2, le=2)]
Angle = Annotated[float, Field(ge=-360, le=360)]


class CameraSettings(Section):
    source: str | None = setting(
        None, "", "A device, `picamera`, or an RTSP, RTP, UDP or HTTP URL. Unset: the vehicle's own video."
    )
    calibration: StoredCalibration = setting(
        "wide-vga", "", "A built-in camera, or a ROS, OpenCV or Kalibr calibration file."
    )
    position: tuple[Offset, Offset, Offset] = setting(
        (0.0, 0.0, -0.05), "m", "The lens, forward, left and up from the body's origin."
    )
    rotation_deg: tuple[Angle, Angle, Angle] = setting(
        (0.0, 0.0, 0.0),
        "°",
        "Roll, pitch and yaw about the body's axes, from straight down with the image's top to the nose.",
    )
    latency: float = setting(
        0.08, "s", "A first guess at the video delay, which is refined in flight.", ge=0, le=1
    )

    @property
    def body_from_camera(self) -> Pose:
        mounting = from_euler(*map(math.radians, self.rotation_deg))
        return Pose(self.position, multiply(mounting, BODY_FROM_DOWNWARD_CAMERA))


class SearchSettings(Section):
    pattern: Literal["spiral", "lawnmower", "path", "hover"] = setting(
        "spiral", "", "How to look for the pad. `path` where one is given."
    )
    altitude: float | None = setting(
        None, "m", "Above the take-off point. Unset: derived from the pad and the camera.", ge=0.5, le=120
    )
    speed: float = setting(2.0, "m/s", "Along the pattern.", gt=0, le=40)
    centre: tuple[Distance, Distance] = setting(
        (0.0, 0.0), "m", "Of a spiral, lawnmower or hover, east and north of the take-off point."
    )
    radius: float = setting(
        10.0, "m", "Of a spiral, or half the side of a lawnmower's square.", gt=0, le=2000
    )
    lane_width: float | None = setting(
        None,
        "m",
        "Between passes. On a path, the strip to watch: a narrow one is flown lower, and lands sooner. "
        "Unset: derived from the pad and the camera.",
        ge=0.2,
        le=500,
    )
    path: tuple[tuple[Distance, Distance], ...] = setting(
        (), "m", "The points of a path, east and north of the take-off point.", max_length=2000
    )
    pad_height: float = setting(
        0.5, "m", "Roughly how high the pad lies above the take-off point.", ge=-100, le=100
    )
    timeout: float = setting(120.0, "s", "Give up after searching for this long in all.", gt=0, le=7200)

    @model_validator(mode="before")
    @classmethod
    def _a_path_is_meant_to_be_flown(cls, stated: Any) -> Any:
        return {"pattern": "path", **stated} if isinstance(stated, dict) and stated.get("path") else stated


class LandingSettings(Section):
    enabled: bool = setting(True, "", "False: follow the pad without landing.")
    controller: str = setting(
        "neural",
        "",
        "`neural`, `predictive`, `pid`, `px4-precland`, `ardupilot-precland` or `module:Class`.",
    )
    weights: StoredPilot = setting(DEFAULT_PILOT, "", "The `neural` controller's weights.")
    baseline: BaselineSettings = setting({}, "", "Settings of the baseline controllers.")
    align_heading: bool = setting(False, "", "Land with the nose toward the top of the pad.")
    follow_height: float = setting(
        2.0, "m", "Above the pad while following, and after a go-around.", ge=0.5, le=50
    )
    touchdown_speed: float = setting(0.5, "m/s", "The rate of descent at contact.", ge=0.1, le=1.5)
    max_miss: float = setting(
        0.15,
        "m",
        "Go around if the feet would meet the pad further than this from its centre.",
        ge=0.02,
        le=2,
    )
    attempts: int = setting(8, "", "Give up after this many go-arounds.", ge=1, le=100)
    timeout: float = setting(120.0, "s", "Give up after tracking the pad for this long.", gt=0, le=86_400)


class TouchdownSettings(Section):
    motor_stop: Literal["autopilot", "forced"] = setting(
        "autopilot",
        "",
        "`autopilot` waits for the vehicle's land detector, and declines a deck too fast for it. "
        "`forced` stops the motors on two independent signs of contact.",
    )


class SafetySettings(Section):
    fence_radius: float = setting(50.0, "m", "Around the take-off point.", ge=1, le=100_000)
    ceiling: float = setting(30.0, "m", "Above the take-off point.", ge=1, le=500)
    max_speed: float = setting(3.0, "m/s", "Horizontal, over the ground.", ge=0.1, le=40)
    rally_point: tuple[Distance, Distance] = setting(
        (0.0, 0.0), "m", "Where to land without the pad, east and north of the take-off point."
    )
    rally_reach: float = setting(
        100.0, "m", "From further than this, land on the spot instead.", ge=0, le=100_000
    )
    ground_landable: bool = setting(True, "", "False over water: hold for the pilot instead of landing.")
    low_battery: float = setting(0.2, "", "Give up at this share of charge.", ge=0, le=1)
    critical_battery: float = setting(0.08, "", "Land at once at this share of charge.", ge=0, le=1)


class ControlSettings(Section):
    adaptation: str = setting("rbf", "", "Learns what repeats: `rbf`, `none` or `module:Class`.")
    observer: str = setting("immune", "", "Cancels gusts: `immune`, `none` or `module:Class`.")
    gains: StoredGains = setting({}, "", "A gains file, or the gains themselves.")
    wing: str = setting(
        "immune", "", "Drives each wing of the flapper: `immune`, `memory` or `module:Class`."
    )
    immune_factor: Literal["adaptive", "hard"] = setting(
        "adaptive", "", "How a wing passes from its innate reflex to the memory network."
    )


class ScriptStep(Section):
    duration: float = setting(..., "s", "How long the step lasts.", gt=0, le=3600)
    forward: float = setting(0.0, "m/s", "Speed toward the nose.", ge=-40, le=40)
    left: float = setting(0.0, "m/s", "Speed to the left.", ge=-40, le=40)
    climb_rate: float = setting(0.0, "m/s", "Speed upward.", ge=-10, le=10)
    yaw_rate: float = setting(0.0, "rad/s", "Rate of turn, anticlockwise.", ge=-6, le=6)


class Settings(Section):
    vehicle: VehicleSettings = setting({}, "", "The aircraft and the link to it.")
    camera: CameraSettings = setting({}, "", "The downward camera.")
    pad: StoredPad = setting("deck-1m", "", "A built-in pad, or a pad file.")
    rangefinders: tuple[RangefinderSettings, ...] = setting((), "", "What senses obstacles.", max_length=16)
    search: SearchSettings = setting({}, "", "Looking for the pad.")
    script: tuple[ScriptStep, ...] = setting(
        (),
        "",
        "Steps to fly instead of searching. The vehicle then lands at the rally point.",
        max_length=2000,
    )
    landing: LandingSettings = setting({}, "", "Tracking the pad and descending to it.")
    touchdown: TouchdownSettings = setting({}, "", "Stopping the motors.")
    safety: SafetySettings = setting({}, "", "Limits, and what to do when the landing is off.")
    control: ControlSettings = setting({}, "", "The loops under the guidance.")
    braking: BrakingSettings = setting({}, "", "Braking for obstacles.")
