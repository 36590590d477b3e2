"""The mission's range finders, each a Garmin LIDAR-Lite v3 with its known faults."""

import math
from random import Random

from alight.configs.braking import RangefinderSettings
from alight.configs.mission import Mission
from alight.configs.obstacles import LidarSettings
from alight.frames import Pose, Vec3, add, conjugate, rotate, scale
from alight.messages import RangeReading
from alight.sim.delay import ROUNDING, DelayLine
from alight.sim.noise import Spells, stream
from alight.sim.obstacles import Obstacles
from alight.sim.platform import GROUND, Platform, Surface

REACH = 40.0
HALF_DIVERGENCE = 0.004
NO_ECHO = 0.01
NOISIER_FROM, NOISIER_BY = 5.0, 4.0
DROPOUT_TIME, STUCK_TIME = (0.02, 0.3), (0.4, 1.0)


class LidarLite:
    def __init__(self, finder: RangefinderSettings, settings: LidarSettings, random: Random) -> None:
        self.position, self.axis = finder.position, finder.axis
        self._reach = max(REACH, finder.max)
        self._settings = settings
        self._random = random
        self._dropout = Spells(settings.dropout_every, DROPOUT_TIME, random)
        self._stuck = Spells(settings.stuck_every, STUCK_TIME, random)

    def measure(self, distance: float, time: float) -> float:
        """What it reports of a true distance, in whole centimetres."""
        settings, random = self._settings, self._random
        if self._stuck.holds(time) or random.random() < settings.stray_zeros:
            return 0.0
        if random.random() < settings.false_echoes:
            distance = random.uniform(0.0, self._reach)
        if self._dropout.holds(time) or distance > self._reach:
            return NO_ECHO
        noise = settings.noise * (NOISIER_BY if distance > NOISIER_FROM else 1.0)
        return max(round(random.gauss(distance, noise), 2), NO_ECHO)


class Lidars:
    def __init__(self, mission: Mission, obstacles: Obstacles, platform: Platform, seed: int) -> None:
        self._settings, self._latency = mission.sim.lidar, mission.sim.telemetry.latency
        self._obstacles, self._platform = obstacles, platform
        self._sensors = [
            LidarLite(finder, self._settings, stream(seed, f"lidar {index}"))
            for index, finder in enumerate(mission.rangefinders)
        ]
        self._readings: DelayLine[RangeReading] = DelayLine()
        self._samples = 0

    def follow(self, time: float, world_from_body: Pose) -> None:
        fails_at = self._settings.fails_at
        if time + ROUNDING < self._samples / self._settings.rate or (
            fails_at is not None and time >= fails_at
        ):
            return
        self._samples += 1
        deck, since_arming = self._platform.at(time), max(time - self._platform.start_time, 0.0)
        for index, sensor in enumerate(self._sensors):
            start, axis = (
                world_from_body.apply(sensor.position),
                rotate(world_from_body.rotation, sensor.axis),
            )
            distance = min(
                self._obstacles.distance_along(start, axis, since_arming, HALF_DIVERGENCE),
                _distance_to(deck, start, axis),
                _distance_to(GROUND, start, axis),
            )
            self._readings.put(
                time + self._latency, RangeReading(time, index, sensor.measure(distance, time))
            )

    def take(self, time: float) -> tuple[RangeReading, ...]:
        return tuple(self._readings.take(time))


def _distance_to(surface: Surface, start: Vec3, axis: Vec3) -> float:
    start, axis = surface.pose.inverse().apply(start), rotate(conjugate(surface.pose.rotation), axis)
    if axis[2] >= 0 or start[2] < 0:
        return math.inf
    distance = start[2] / -axis[2]
    return distance if surface.spans(add(start, scale(axis, distance))) else math.inf
