"""The vehicle's recent motion, in a world that starts at the take-off point and never jumps."""

import math
from bisect import bisect_right

from alight.frames import (
    ZERO,
    Pose,
    Quaternion,
    Vec3,
    add,
    blend,
    from_euler,
    lerp,
    multiply,
    norm,
    normalised,
    scale,
    spatial,
    subtract,
    wrap_angle,
    yaw_of,
)
from alight.messages import Telemetry, VehicleState

HISTORY = 3.0
LONGEST_EXTRAPOLATION = 0.3
UNANNOUNCED_JUMP = 0.5
"""Metres. Not every vehicle says when its estimator resets."""


class Odometry:
    def __init__(self, camera_levelled: bool = False) -> None:
        self.latest: Telemetry | None = None
        self.times: list[float] = []
        self.positions: list[Vec3] = []
        self.attitudes: list[Quaternion] = []
        """Of the camera's mount: the body, or only its heading where the picture is levelled."""
        self._camera_levelled = camera_levelled
        self.resets = 0
        self._origin = ZERO
        self._has_armed = False

    def add(self, sample: Telemetry) -> bool:
        """False for a sample that is not finite, or no newer than the last."""
        previous = self.latest
        if not _is_usable(sample) or (previous and sample.time <= previous.time):
            return False
        self._has_armed = self._has_armed or sample.armed
        if sample.landed and not (self._has_armed and previous):
            self._origin = sample.position
        elif previous:
            self._absorb_jump(previous, sample)
        self.latest = sample
        self.times.append(sample.time)
        self.positions.append(subtract(sample.position, self._origin))
        attitude = normalised(sample.world_from_body)
        self.attitudes.append(from_euler(0.0, 0.0, yaw_of(attitude)) if self._camera_levelled else attitude)
        if sample.time - self.times[0] > 2 * HISTORY:
            old = bisect_right(self.times, sample.time - HISTORY)
            del self.times[:old], self.positions[:old], self.attitudes[:old]
        return True

    def state(self, time: float, level_velocity: complex | None = None) -> VehicleState:
        """The latest sample, carried forward. `level_velocity` is a better guess at the velocity by then."""
        assert self.latest
        velocity, attitude = self.latest.velocity, self.latest.world_from_body
        age = min(time - self.times[-1], LONGEST_EXTRAPOLATION)
        if level_velocity is not None:
            velocity = spatial(level_velocity, velocity[2])
        position = add(self.positions[-1], scale(add(self.latest.velocity, velocity), age / 2))
        return VehicleState(time, position, velocity, attitude, yaw_of(attitude))

    def gap_at(self, time: float) -> float:
        """Seconds to the nearest sample."""
        after = bisect_right(self.times, time)
        return min(
            (abs(time - known) for known in self.times[max(after - 1, 0) : after + 1]), default=math.inf
        )

    def mount_at(self, time: float) -> Pose:
        """Where the camera's mount was."""
        times = self.times
        after = bisect_right(times, time)
        if after == 0:
            return Pose(self.positions[0], self.attitudes[0])
        if after == len(times):
            return Pose(self.state(time).position, self.attitudes[-1])
        share = (time - times[after - 1]) / (times[after] - times[after - 1])
        return Pose(
            lerp(self.positions[after - 1], self.positions[after], share),
            blend(self.attitudes[after - 1], self.attitudes[after], share),
        )

    def _absorb_jump(self, previous: Telemetry, sample: Telemetry) -> None:
        elapsed = sample.time - previous.time
        travelled = scale(add(previous.velocity, sample.velocity), elapsed / 2)
        jump = subtract(subtract(sample.position, previous.position), travelled)
        announced = sample.reset_count != previous.reset_count
        if announced or norm(jump) > UNANNOUNCED_JUMP + elapsed * (elapsed + norm(sample.velocity) / 2):
            self._origin = add(self._origin, jump)
        if announced:
            turn = wrap_angle(yaw_of(sample.world_from_body) - yaw_of(previous.world_from_body))
            new_from_old = from_euler(0.0, 0.0, turn)
            self.attitudes = [multiply(new_from_old, attitude) for attitude in self.attitudes]
            self.resets += 1


def _is_usable(sample: Telemetry) -> bool:
    total = sample.time + sum(sample.position) + sum(sample.velocity)
    return math.isfinite(total) and 0.5 < math.hypot(*sample.world_from_body) < 1.5
