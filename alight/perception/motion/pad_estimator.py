"""Joins each sighting with the vehicle's pose at capture time, and keeps the pad's track."""

import math
from collections import deque
from dataclasses import dataclass

from alight.configs.settings import CameraSettings
from alight.control.air_force import AirReading
from alight.frames import (
    ZERO,
    Pose,
    Vec3,
    conjugate,
    from_euler,
    horizontal,
    multiply,
    norm,
    rotate,
    scale,
    subtract,
    to_rotation_vector,
    yaw_of,
)
from alight.messages import Hint, PadEstimate, PadFix, Sighting
from alight.perception.motion.frame_clock import FrameClock
from alight.perception.motion.odometry import HISTORY, Odometry
from alight.perception.motion.pad_track import Measurement, PadTrack
from alight.perception.motion.video_delay import Glimpse, VideoDelay

ATTITUDE_NOISE = 0.004
POSITION_NOISE = 0.0005
RATE_SPAN = 0.1
"""Seconds over which the vehicle's rate of turn is taken."""
TILT_INTO_YAW = 0.01
"""Seconds. A camera that is a degree askew turns some of each change of tilt into a false turn of the pad."""
CONFIRMING_SIGHTINGS = 3
LONGEST_GAP = 0.1
"""A sighting further than this from any telemetry cannot be placed in the world."""
RESTART_AFTER = 0.5
"""Seconds of nothing but outliers, after which they are believed instead of the track."""
RESTART_DISCORD = 0.5
"""A track that has just jumped has to prove itself again."""
FORGET_AFTER = 8.0
LONGEST_BRIDGE = 2.0
REFIT_SPAN = 1.5
REFIT_AT = 0.012
"""A change of the delay that is worth building the track again for."""
DELAY_WINDOW = 1.2
SETTLED_DELAY_SIGMA = 0.03
FEWEST_GLIMPSES = 7
NEXT_FRAME_IN = 0.015


@dataclass(frozen=True, slots=True)
class _Fix:
    arrival_time: float
    time_doubt: float
    body_from_pad: Pose
    seen: PadFix


class PadEstimator:
    def __init__(self, camera: CameraSettings, odometry: Odometry, telemetry_period: float) -> None:
        self.delay = VideoDelay(camera.latency)
        self._body_from_camera = camera.body_from_camera
        self._odometry = odometry
        self._telemetry_period = telemetry_period
        self._clock = FrameClock()
        self._fixes: deque[_Fix] = deque()
        self._readings: deque[AirReading] = deque()
        self._track: PadTrack | None = None
        self._fitted_for = (self.delay.seconds, odometry.resets)
        self._accepted_at = self._decoded_at = self._refined_at = -math.inf

    @property
    def delay_settled(self) -> bool:
        return self.delay.sigma < SETTLED_DELAY_SIGMA

    def feel(self, reading: AirReading) -> None:
        self._readings.append(reading)
        while reading.end - self._readings[0].end > HISTORY:
            self._readings.popleft()

    def add(self, sighting: Sighting) -> None:
        arrival_time = self._clock.steady_time(sighting.frame, sighting.arrival_time)
        seen = sighting.pad
        if not seen or not math.isfinite(sum(seen.camera_from_pad.position)):
            return
        if self._odometry.gap_at(arrival_time - self.delay.seconds) > self._telemetry_period + LONGEST_GAP:
            return
        if not seen.decoded and (not self._track or arrival_time - self._decoded_at > LONGEST_BRIDGE):
            return
        fix = _Fix(arrival_time, self._clock.doubt, self._body_from_camera @ seen.camera_from_pad, seen)
        self._fixes.append(fix)
        while arrival_time - self._fixes[0].arrival_time > REFIT_SPAN:
            self._fixes.popleft()
        self._refine_delay(arrival_time)
        if not self._refit():
            self._take(fix)

    def estimate(self, time: float) -> PadEstimate | None:
        self._refit()
        if self._track and time - self._accepted_at > FORGET_AFTER:
            self._track = None
        if not self._track or self._track.count < CONFIRMING_SIGHTINGS:
            return None
        return self._track.estimate(time, max(0.0, time - self._accepted_at))

    def push(self, time: float) -> complex | None:
        return self._track.push(time) if self._track else None

    def hint(self, time: float) -> Hint | None:
        if not self._track:
            return None
        capture_time = time + NEXT_FRAME_IN - self.delay.seconds
        pad, last_rotation = self._track.expected(capture_time), self._track.latest.world_from_pad
        turned = multiply(from_euler(0.0, 0.0, pad.yaw - yaw_of(last_rotation)), last_rotation)
        world_from_camera = self._odometry.mount_at(capture_time) @ self._body_from_camera
        spread = math.hypot(pad.position_sigma, self._track.latest.level_sigma)
        return Hint(world_from_camera.inverse() @ Pose(pad.position, turned), spread)

    def _take(self, fix: _Fix) -> None:
        measurement = self._measure(fix)
        track = self._track
        if not (track and track.consider(measurement)):
            trusted = track and track.count >= CONFIRMING_SIGHTINGS
            if not fix.seen.decoded or (trusted and fix.arrival_time - self._accepted_at < RESTART_AFTER):
                return
            velocity = horizontal(self._odometry.state(measurement.time).velocity)
            discord = track.discord if track else 0.0
            discord = max(discord, RESTART_DISCORD) if trusted else discord
            self._track = PadTrack(measurement, velocity, discord, self._readings)
        self._accepted_at = fix.arrival_time
        if fix.seen.decoded:
            self._decoded_at = fix.arrival_time

    def _measure(self, fix: _Fix) -> Measurement:
        capture_time = fix.arrival_time - self.delay.seconds
        world_from_body = self._odometry.mount_at(capture_time)
        world_from_pad = world_from_body @ fix.body_from_pad
        sight = subtract(world_from_pad.position, world_from_body.position)
        distance = norm(sight)
        slant = abs(horizontal(sight)) / distance

        earlier = self._odometry.mount_at(capture_time - RATE_SPAN).rotation
        turn = to_rotation_vector(multiply(world_from_body.rotation, conjugate(earlier)))
        timing = math.hypot(min(self.delay.sigma, 0.05), fix.time_doubt, self._telemetry_period / 6)
        tilt_rate, yaw_rate = math.hypot(turn[0], turn[1]) / RATE_SPAN, turn[2] / RATE_SPAN
        tilt_sigma = math.hypot(ATTITUDE_NOISE, tilt_rate * timing)
        swing, seen = tilt_sigma * distance, fix.seen
        # Only the doubt that is this frame's own moves it along the track: the rest moves all frames alike.
        mistimed = scale(self._closing_velocity(capture_time), fix.time_doubt)
        return Measurement(
            capture_time,
            world_from_pad.position,
            world_from_pad.rotation,
            level_sigma=math.hypot(
                POSITION_NOISE, *mistimed[:2], swing, seen.across_sigma, slant * seen.range_sigma
            ),
            height_sigma=math.hypot(
                POSITION_NOISE, mistimed[2], seen.range_sigma, slant * swing, slant * seen.across_sigma
            ),
            yaw_sigma=math.hypot(
                ATTITUDE_NOISE, seen.yaw_sigma, yaw_rate * timing, tilt_rate * TILT_INTO_YAW
            ),
        )

    def _closing_velocity(self, time: float) -> Vec3:
        return subtract(self._track.velocity, self._odometry.state(time).velocity) if self._track else ZERO

    def _refine_delay(self, time: float) -> None:
        if time - self._refined_at < (DELAY_WINDOW if self.delay_settled else DELAY_WINDOW / 5):
            return
        recent = [fix for fix in self._fixes if fix.seen.decoded and time - fix.arrival_time < DELAY_WINDOW]
        if len(recent) >= FEWEST_GLIMPSES:
            self._refined_at = time
            glimpses = [
                Glimpse(
                    fix.arrival_time,
                    fix.body_from_pad.position,
                    rotate(fix.body_from_pad.rotation, (1, 0, 0)),
                )
                for fix in recent
            ]
            self.delay.refine(glimpses, self._odometry)

    def _refit(self) -> bool:
        """Rebuilds the track from recent fixes, if the delay or the vehicle's heading was corrected."""
        delay, resets = self._fitted_for
        if abs(self.delay.seconds - delay) < REFIT_AT and resets == self._odometry.resets:
            return False
        if resets != self._odometry.resets:
            self._readings.clear()
        self._fitted_for = (self.delay.seconds, self._odometry.resets)
        if self._track:
            self._track = None
            for fix in self._fixes:
                self._take(fix)
            return True
        return False
