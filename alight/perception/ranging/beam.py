"""The range filter: turns one range finder's readings, faults and all, into rays that can be believed."""

import math
from dataclasses import dataclass

from alight.configs.braking import RangefinderSettings
from alight.frames import Pose, Vec3, add, horizontal, rotate, scale
from alight.messages import RangeReading

NO_RETURN = 0.015
"""A LIDAR-Lite that hears no echo reads 1 cm."""
LONGEST_DROPOUT = 0.35
"""Seconds without an echo before the way counts as clear."""
AGREEMENT, AGREEMENT_SHARE = 0.3, 0.1
"""An echo is believed if the one before or after it is within so many metres, plus a share of the range."""
LEVEL = 0.02
"""A beam that dips by a smaller slope than this cannot have met the ground."""
GROUND_MARGIN, GROUND_MARGIN_SHARE, TILT_ERROR = 0.4, 0.2, 0.02
"""Echoes from within so many metres of the floor, or that share of the height over it, are the floor's."""
OVERHEAD = 2.0
"""A rising beam tells nothing of the way ahead from where it is this far above the vehicle."""


@dataclass(frozen=True, slots=True)
class Ray:
    """Space that was free at `time`, in the world."""

    time: float
    start: Vec3
    axis: Vec3
    length: float
    blocked: bool
    """It ends on an obstacle, not on the ground or at the sensor's reach."""

    @property
    def end(self) -> Vec3:
        return add(self.start, scale(self.axis, self.length))

    @property
    def sight(self) -> float:
        """How far it shows level flight to be free."""
        rise = self.axis[2]
        return abs(horizontal(self.axis)) * (min(self.length, OVERHEAD / rise) if rise > 0 else self.length)


def is_fault(distance: float) -> bool:
    """Minus infinity is no fault: it is how ROS says that something is too near to measure."""
    return math.isnan(distance) or -math.inf < distance <= 0


class Beam:
    def __init__(self, finder: RangefinderSettings) -> None:
        self.finder = finder
        self.axis = finder.axis
        self.way = finder.way
        self.heard_at = -math.inf
        """The time of the last reading from a working sensor."""
        self._last_echo: Ray | None = None
        self._echo_pending = False
        self._silent_since: float | None = None
        self._silences: list[Ray] = []

    def add(self, reading: RangeReading, world_from_body: Pose, floor: float) -> list[Ray]:
        """The rays that it confirms, oldest first. `floor` is the height of the ground or the pad."""
        distance = reading.distance
        if is_fault(distance) or reading.time <= self.heard_at:
            return []
        self.heard_at = reading.time
        start = world_from_body.apply(self.finder.position)
        axis = rotate(world_from_body.rotation, self.axis)
        height = start[2] - floor
        if 0 < distance < NO_RETURN or distance >= self.finder.max:
            # The ground gives no echo at a grazing angle, but it still ends the view.
            to_floor = height / -axis[2] if axis[2] < -LEVEL and height > 0 else math.inf
            return self._silence(Ray(reading.time, start, axis, min(self.finder.max, to_floor), False))
        distance = max(distance, self.finder.min)
        margin = max(GROUND_MARGIN, GROUND_MARGIN_SHARE * height) + TILT_ERROR * distance
        on_floor = axis[2] < -LEVEL and height + axis[2] * distance < margin
        return self._echo(Ray(reading.time, start, axis, distance, not on_floor))

    def _silence(self, ray: Ray) -> list[Ray]:
        if self._silent_since is None:
            self._silent_since, self._silences = ray.time, []
        self._silences.append(ray)
        if ray.time - self._silent_since < LONGEST_DROPOUT:
            return []
        self._last_echo = None
        confirmed, self._silences = self._silences, []
        return confirmed

    def _echo(self, ray: Ray) -> list[Ray]:
        self._silent_since = None
        before, pending = self._last_echo, self._echo_pending
        self._last_echo = ray
        if before is None or abs(ray.length - before.length) > AGREEMENT + AGREEMENT_SHARE * ray.length:
            self._echo_pending = True
            return []
        self._echo_pending = False
        return [before, ray] if pending else [ray]
