"""The Bebop and Bebop 2, looking down through a levelled crop of the front fisheye."""

import math
from dataclasses import replace

from alight.configs.fields import Section, setting
from alight.configs.settings import Settings
from alight.errors import FlightError
from alight.messages import Capabilities
from alight.vehicles.bebop.link import BebopLink
from alight.vehicles.cameras.stream import rtp_camera
from alight.vehicles.options import read_options
from alight.vehicles.parrot.vehicle import Parrot
from alight.vehicles.vehicle import Camera, Clock, Finding

LEVELLED, BODY_FIXED = 0, 3
"""Of the stabilisation modes: roll and pitch, pitch, roll, none."""
STRAIGHT_DOWN_DEG = -90.0
AIM_TOLERANCE_DEG = 1.5
YAW_RATE_DEG = 100.0
ALERTS = {
    2: "the motors cut out",
    3: "the battery is critical",
    4: "the battery is low",
    5: "it is tilted too far",
}


class BebopOptions(Section):
    max_tilt_deg: float = setting(15.0, "°", "The tilt at full stick.", ge=5, le=30)
    max_climb: float = setting(1.0, "m/s", "The rate of climb and descent at full stick.", ge=0.5, le=2.5)
    handshake_port: int = setting(44_444, "", "On the vehicle.", ge=1, le=65_535)
    telemetry_port: int = setting(43_210, "", "On this computer.", ge=1, le=65_535)
    video_port: int = setting(55_004, "", "On this computer; the next port up is used too.", ge=1, le=65_534)


class Bebop(Parrot):
    link: BebopLink

    def __init__(self, settings: Settings, clock: Clock) -> None:
        super().__init__(settings, clock)
        self._options = options = read_options(BebopOptions, settings)
        self._tilt_deg = round(STRAIGHT_DOWN_DEG - math.remainder(settings.camera.rotation_deg[1], 180))
        self.link = BebopLink(self.host, clock)
        self.capabilities = Capabilities(
            takes="tilt",
            max_speed=5.0,
            max_tilt=math.radians(options.max_tilt_deg),
            max_climb=options.max_climb,
            max_descent=options.max_climb,
            max_yaw_rate=math.radians(YAW_RATE_DEG),
            tilt_lag=0.15,
            climb_lag=0.25,
            command_delay=0.08,
            telemetry_period=0.2,
            camera_levelled=True,
            lands_itself=True,
            land_detector_speed=1.0,
        )

    def open(self) -> None:
        options = self._options
        self._interface = self.link.open(options.handshake_port, options.telemetry_port, options.video_port)
        tilt = self._set_limit("PilotingSettings", "MaxTilt", options.max_tilt_deg)
        climb = self._set_limit("SpeedSettings", "MaxVerticalSpeed", options.max_climb)
        yaw_rate = self._set_limit("SpeedSettings", "MaxRotationSpeed", YAW_RATE_DEG)
        self._aim_camera()
        self.capabilities = replace(
            self.capabilities,
            max_tilt=math.radians(tilt),
            max_climb=climb,
            max_descent=climb,
            max_yaw_rate=math.radians(yaw_rate),
            ceiling=self.link.reported.get("MaxAltitudeChanged", (None,))[0],
            camera_levelled=self._stabilisation() != BODY_FIXED,
        )

    def open_camera(self) -> Camera:
        camera = rtp_camera(self._interface, self._options.video_port, self.clock)
        self.link.tell("ardrone3.MediaStreaming.VideoEnable", ("u8", 1))
        return camera

    def inspect(self) -> list[Finding]:
        findings = [self._aim_finding()]
        if self._stabilisation() not in (LEVELLED, BODY_FIXED):
            findings.append(Finding("stabilisation", "failure", "the picture is levelled in one axis only"))
        if alert := ALERTS.get(self.link.reported.get("AlertStateChanged", (0,))[0]):
            findings.append(Finding("alert", "failure", f"the vehicle reports that {alert}"))
        return findings

    def _set_limit(self, group: str, name: str, value: float) -> float:
        """Returns the limit as the vehicle reports it, since that is what a full stick will mean."""
        reported, event = self.link.reported, f"{name}Changed"
        reported.pop(event, None)
        self.link.ask(f"ardrone3.{group}.{name}", ("float", value), until=lambda: event in reported)
        if event not in reported or reported[event][0] <= 0:
            raise FlightError(f"the Bebop did not confirm its setting {name}")
        return reported[event][0]

    def _aim_camera(self) -> None:
        self.link.ask(
            "ardrone3.PictureSettings.VideoStabilizationMode",
            ("u32", LEVELLED),
            until=lambda: self._stabilisation() == LEVELLED,
            tries=1,
        )
        # The first Bebop has no V2.
        for command, kind in (("OrientationV2", "float"), ("Orientation", "i8")):
            aim = ((kind, max(self._tilt_deg, -128)), (kind, 0))
            if self.link.ask(f"ardrone3.Camera.{command}", *aim, until=self._is_aimed, tries=2):
                return

    def _stabilisation(self) -> int:
        """Firmware that cannot report a mode always levels the picture."""
        return self.link.reported.get("VideoStabilizationModeChanged", (LEVELLED,))[0]

    def _aim(self) -> tuple[float, ...] | None:
        return self.link.reported.get("OrientationV2") or self.link.reported.get("Orientation")

    def _is_aimed(self) -> bool:
        aim = self._aim()
        return aim is not None and math.dist(aim, (self._tilt_deg, 0)) <= AIM_TOLERANCE_DEG

    def _aim_finding(self) -> Finding:
        if (aim := self._aim()) is None:
            return Finding("camera aim", "failure", "the vehicle does not report where its camera points")
        tilt, pan = aim
        detail = f"tilt {tilt:.0f}°, pan {pan:.0f}°"
        if self._is_aimed():
            return Finding("camera aim", "ok", detail)
        remedy = f"camera.rotation_deg: [0, {STRAIGHT_DOWN_DEG - tilt:.0f}, 0] would match that tilt"
        return Finding("camera aim", "failure", f"{detail}, not the mission's {self._tilt_deg}°; {remedy}")
