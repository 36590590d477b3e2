"""What a second of listening says about the link, the battery and the camera."""

import math
import statistics
from collections.abc import Iterator
from typing import TYPE_CHECKING

from alight.configs.calibration import Calibration
from alight.configs.mission import Mission
from alight.configs.passwords import without_passwords
from alight.errors import InputError
from alight.messages import Frame, Sighting, Telemetry
from alight.perception.camera import CameraModel
from alight.perception.layout import tag_corners
from alight.perception.ranging.beam import NO_RETURN, is_fault
from alight.runtime.preflight.watch import Watched, watch
from alight.vehicles.vehicle import Finding

if TYPE_CHECKING:
    from alight.runtime.live.aircraft import Aircraft

FIRST_NEWS_TIMEOUT = 8.0
LISTENING_TIME = 1.0
SLOW_TELEMETRY, UNUSABLE_TELEMETRY = 0.6, 0.25
"""Shares of the rate that the vehicle declares."""
SLOW_VIDEO = 10.0
BATTERY_RESERVE = 0.2
POOR_FIT = 1.5


def inspect_aircraft(aircraft: "Aircraft") -> list[Finding]:
    mission = aircraft.mission
    watch(aircraft, FIRST_NEWS_TIMEOUT, lambda so_far: so_far.telemetry and so_far.sightings)
    watched = watch(aircraft, LISTENING_TIME)
    link = f"{mission.vehicle.kind}{', emulated,' if aircraft.emulator else ''} on {mission.vehicle.link}"
    findings = [Finding("link", "ok", link), _telemetry(watched, 1 / aircraft.capabilities.telemetry_period)]
    if watched.telemetry:
        findings += _state(watched.telemetry[-1], mission)
    findings += _rangefinders(watched, mission)
    findings += aircraft.vehicle.inspect()
    findings.append(_video(watched, aircraft))
    if frame := aircraft.tracking.last_frame:
        findings.append(_calibration(frame, watched.sightings, mission))
    return findings


def _telemetry(watched: Watched, expected: float) -> Finding:
    if not watched.telemetry:
        return Finding("telemetry", "failure", "no position comes; has the vehicle a position fix yet?")
    rate = len(watched.telemetry) / watched.seconds
    if rate >= SLOW_TELEMETRY * expected:
        return Finding("telemetry", "ok", f"{rate:.0f} Hz")
    detail = f"{rate:.0f} Hz of the {expected:.0f} asked for; the link may be too slow, or full"
    return Finding("telemetry", "failure" if rate < UNUSABLE_TELEMETRY * expected else "warning", detail)


def _state(now: Telemetry, mission: Mission) -> Iterator[Finding]:
    if now.armed and not now.landed:
        detail = "in the air: the mission takes over, and this spot counts as the take-off point"
        yield Finding("vehicle", "warning", detail)
    if now.battery is None:
        yield Finding("battery", "warning", "not reported, so a low one will not end the flight")
        return
    spare = now.battery - mission.safety.low_battery
    detail = f"{now.battery * 100:.0f} %; the landing is given up at {mission.safety.low_battery * 100:.0f} %"
    yield Finding(
        "battery", "failure" if spare <= 0 else "warning" if spare < BATTERY_RESERVE else "ok", detail
    )


def _rangefinders(watched: Watched, mission: Mission) -> Iterator[Finding]:
    for sensor in range(len(mission.rangefinders)):
        distances = [reading.distance for reading in watched.ranges if reading.sensor == sensor]
        subject = f"rangefinders.{sensor}"
        if working := [distance for distance in distances if not is_fault(distance)]:
            no_echo = 0 < working[-1] < NO_RETURN or working[-1] >= mission.rangefinders[sensor].max
            latest = "nothing in range" if no_echo else f"now {working[-1]:.2f} m"
            yield Finding(subject, "ok", f"{len(working) / watched.seconds:.0f} Hz, {latest}")
        elif distances:
            yield Finding(subject, "failure", "it reads only zero, as a stuck sensor does")
        else:
            yield Finding(subject, "failure", "no readings come from a sensor that points this way")


def _video(watched: Watched, aircraft: "Aircraft") -> Finding:
    source = without_passwords(aircraft.mission.camera.source or "the vehicle")
    if not watched.sightings:
        fault = aircraft.camera.fault if aircraft.camera else None
        return Finding(
            "camera", "failure", f"no usable video from {source}" + (f": {fault}" if fault else "")
        )
    rate = (watched.sightings[-1].frame - watched.sightings[0].frame + 1) / watched.seconds
    searched = len(watched.sightings) / watched.seconds
    detail = f"{rate:.0f} frames a second from {source}, {searched:.0f} of them searched"
    return Finding("camera", "warning" if searched < SLOW_VIDEO else "ok", detail)


def _calibration(frame: Frame, sightings: list[Sighting], mission: Mission) -> Finding:
    stated, (height, width) = mission.camera.calibration, frame.image.shape
    try:
        calibration = stated.rescaled(width, height)
    except InputError as error:
        return Finding("calibration", "failure", str(error))
    if (stated.width, stated.height) != (width, height):
        detail = f"made at {stated.width}×{stated.height} and scaled to {width}×{height}"
        return Finding("calibration", "warning", f"{detail}, which is wrong if the camera crops")
    misses = list(_corner_misses(sightings, calibration, mission))
    if not misses:
        return Finding("calibration", "ok", f"{width}×{height}, as the video; no pad in view to test it on")
    miss = statistics.median(misses)
    detail = f"{width}×{height}, as the video; it fits the pad in view to {miss:.1f} px"
    if miss > POOR_FIT:
        return Finding("calibration", "warning", f"{detail}: check the calibration and the pad file")
    return Finding("calibration", "ok", detail)


def _corner_misses(sightings: list[Sighting], calibration: Calibration, mission: Mission) -> Iterator[float]:
    camera, printed = CameraModel(calibration), {tag.id: tag_corners(tag) for tag in mission.pad.tags}
    for sighting in sightings:
        for tag in sighting.tags:
            if sighting.pad and tag.id in printed:
                for seen, corner in zip(tag.corners, printed[tag.id], strict=True):
                    point = sighting.pad.camera_from_pad.apply((corner.real, corner.imag, 0.0))
                    yield math.dist(seen, camera.project_point(point) or seen)
