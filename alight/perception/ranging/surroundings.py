"""All that the range finders have shown."""

import math
from collections import deque

from alight.configs.settings import Settings
from alight.frames import horizontal
from alight.messages import Observation, PadEstimate, RangeReading
from alight.perception.motion.odometry import Odometry
from alight.perception.ranging.beam import Beam, Ray
from alight.perception.ranging.memory import ObstacleMemory, SurfaceMemory
from alight.perception.ranging.oncoming import OncomingSpeed

STALE_AFTER = 0.5
POSE_STILL_GOOD = 0.021
"""A reading that is newer than the telemetry by more than this waits for the next sample."""
MOST_WAITING = 2000


class Surroundings:
    def __init__(self, settings: Settings, telemetry_period: float) -> None:
        self.beams = [Beam(finder) for finder in settings.rangefinders]
        self.memory = ObstacleMemory()
        self.surfaces = {"up": SurfaceMemory(), "down": SurfaceMemory()}
        self.sight = dict.fromkeys(self.beams, 0.0)
        """How far ahead of each level beam the ground and the sky have let it see."""
        self.new_rays: list[Ray] = []
        """Those of the level beams, at this tick."""
        self.time = -math.inf
        self._oncoming = {beam: OncomingSpeed() for beam in self.beams}
        self._odometry = Odometry()
        self._waiting: deque[RangeReading] = deque(maxlen=MOST_WAITING)
        self._stale_after = STALE_AFTER + telemetry_period
        self._ground = max(settings.search.pad_height, 0.0) - settings.vehicle.gear_height

    def silence(self, beam: Beam) -> float:
        """Seconds for which it has been stale; negative while it works."""
        return self.time - beam.heard_at - self._stale_after

    def update(self, observation: Observation, pad: PadEstimate | None) -> None:
        self.time, self.new_rays, odometry = observation.time, [], self._odometry
        for sample in observation.telemetry:
            if odometry.add(sample) and len(odometry.positions) > 1:
                travelled = abs(horizontal(odometry.positions[-1]) - horizontal(odometry.positions[-2]))
                self.sight = {beam: max(sight - travelled, 0.0) for beam, sight in self.sight.items()}
        self._waiting.extend(
            reading
            for reading in observation.ranges
            if 0 <= reading.sensor < len(self.beams) and reading.time < self.time + STALE_AFTER
        )
        floor = pad.position[2] if pad else self._ground
        while odometry.latest and self._waiting:
            if self._waiting[0].time > odometry.latest.time + POSE_STILL_GOOD:
                break
            reading = self._waiting.popleft()
            beam = self.beams[reading.sensor]
            for ray in beam.add(reading, odometry.mount_at(reading.time), floor):
                self._take(beam, ray)
        self.memory.advance(self.time)

    def _take(self, beam: Beam, ray: Ray) -> None:
        if beam.way != "level":
            self.surfaces[beam.way].add(ray)
            return
        self.new_rays.append(ray)
        self.memory.add(ray)
        # How to stop for an obstacle that was seen is up to the brake.
        self.sight[beam] = max(self.sight[beam], beam.finder.max if ray.blocked else ray.sight)
        if (velocity := self._oncoming[beam].add(ray)) is not None:
            self.memory.set_motion(ray, velocity)
