"""The AR.Drone 2.0, looking through its bottom camera."""

import math

from alight.configs.fields import Section, setting
from alight.configs.settings import Settings
from alight.messages import Capabilities
from alight.vehicles.ardrone.camera import PaveCamera
from alight.vehicles.ardrone.link import ArDroneLink
from alight.vehicles.ardrone.navdata import WANTED_OPTIONS, State
from alight.vehicles.options import read_options
from alight.vehicles.parrot.vehicle import Parrot
from alight.vehicles.vehicle import Camera, Clock, Finding

BOTTOM_CAMERA = "1"
H264_360P = "129"

FAULTS = {
    State.MOTOR_FAULT: Finding("motors", "failure", "the vehicle reports a motor fault"),
    State.SOFTWARE_FAULT: Finding("firmware", "failure", "the vehicle reports a software fault"),
    State.LOW_BATTERY: Finding("battery", "failure", "too low for the vehicle to take off"),
    State.SONAR_DEAF: Finding("sonar", "failure", "it hears no echo, so the vehicle cannot hold its height"),
    State.EXCESS_ANGLE: Finding("attitude", "failure", "the vehicle is tilted too far; stand it level"),
    State.COMPASS_UNCALIBRATED: Finding("compass", "warning", "the vehicle asks for a calibration"),
    State.TOO_WINDY: Finding("wind", "warning", "the vehicle reports too much wind"),
    State.EMERGENCY: Finding("emergency", "warning", "the motors were cut; the take-off will clear that"),
}


class ArDroneOptions(Section):
    max_tilt_deg: float = setting(12.0, "°", "The tilt at full stick.", ge=3, le=29)
    max_climb: float = setting(0.7, "m/s", "The rate of climb and descent at full stick.", ge=0.2, le=2)
    ceiling: float = setting(3.0, "m", "The vehicle's own limit on its height.", ge=1.5, le=100)
    command_port: int = setting(5556, "", "For AT commands.", ge=1, le=65_535)
    navdata_port: int = setting(5554, "", "For telemetry.", ge=1, le=65_535)
    video_port: int = setting(5555, "", "For video.", ge=1, le=65_535)


class ArDrone(Parrot):
    link: ArDroneLink

    def __init__(self, settings: Settings, clock: Clock) -> None:
        super().__init__(settings, clock)
        self._options = options = read_options(ArDroneOptions, settings)
        self.link = ArDroneLink(self.host, options.command_port, options.navdata_port, clock)
        self.capabilities = Capabilities(
            takes="tilt",
            max_speed=3.0,
            max_tilt=math.radians(options.max_tilt_deg),
            max_climb=options.max_climb,
            max_descent=options.max_climb,
            max_yaw_rate=math.radians(100),
            ceiling=options.ceiling,
            tilt_lag=0.15,
            climb_lag=0.25,
            command_delay=0.1,
            lands_itself=True,
            land_detector_speed=1.0,
        )

    def open(self) -> None:
        limits = self.capabilities
        self.link.open(
            {
                "general:navdata_demo": "FALSE",
                "general:navdata_options": str(WANTED_OPTIONS),
                "control:euler_angle_max": f"{limits.max_tilt:.4f}",
                "control:control_vz_max": f"{limits.max_climb * 1000:.0f}",
                "control:control_yaw": f"{limits.max_yaw_rate:.4f}",
                "control:altitude_max": f"{self._options.ceiling * 1000:.0f}",
                "video:video_codec": H264_360P,
                "video:video_channel": BOTTOM_CAMERA,
            }
        )
        self.link.trim()

    def open_camera(self) -> Camera:
        return PaveCamera(self.host, self._options.video_port, self.clock)

    def inspect(self) -> list[Finding]:
        faults = [finding for flag, finding in FAULTS.items() if self.link.state & flag]
        return [Finding("configuration", "ok", "limits and bottom camera acknowledged"), *faults]
