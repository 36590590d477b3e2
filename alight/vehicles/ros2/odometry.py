"""Reads nav_msgs/Odometry, whose frames are already alight's: east-north-up and forward-left-up."""

import math
from typing import Any

from alight.frames import Vec3, add, normalised, rotate, scale
from alight.messages import Telemetry
from alight.vehicles.sender_clock import SenderClock

POSITION_JUMP = 0.3
HEADING_JUMP = 0.3
UNEXPLAINED_SPEED = 2.0
FASTEST_TURN = 6.0
BELIEVABLE_AGE = 0.1
"""Stamps further than this from our own clock come from a clock that is not set like it."""


def seconds(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec / 1e9


def as_vector(message: Any) -> Vec3:
    return (message.x, message.y, message.z)


class OdometryReader:
    def __init__(self, twist_in_body: bool) -> None:
        self._twist_in_body = twist_in_body
        self._clock = SenderClock()
        self._stamp = 0.0
        self.least_age = math.inf
        """Of any message on arrival, going by its stamp."""
        self.latest: Telemetry | None = None

    def read(self, message: Any, arrival_time: float, wall_time: float) -> Telemetry | None:
        """None if it holds no new estimate. Odometry has no reset counter, so jumps are counted here."""
        pose = message.pose.pose
        position, velocity = as_vector(pose.position), as_vector(message.twist.twist.linear)
        rotation = (pose.orientation.w, *as_vector(pose.orientation))
        if not math.isfinite(sum((*position, *velocity))) or not 0.5 < math.hypot(*rotation) < 1.5:
            return None
        stamp, before = seconds(message.header.stamp), self._stamp
        if stamp and stamp == before and self.latest and position == self.latest.position:
            return None  # A driver's timer goes on publishing after its estimator has stopped.
        self._stamp, rotation = stamp, normalised(rotation)
        if self._twist_in_body:
            velocity = rotate(rotation, velocity)
        time = self._when(stamp, arrival_time, wall_time)
        resets = 0
        if last := self.latest:
            step = time - last.time
            slip = math.dist(position, add(last.position, scale(last.velocity, step)))
            alignment = abs(sum(a * b for a, b in zip(rotation, last.world_from_body, strict=True)))
            turn = 2 * math.acos(min(alignment, 1.0))
            jumped = (
                slip > POSITION_JUMP + UNEXPLAINED_SPEED * step or turn > HEADING_JUMP + FASTEST_TURN * step
            )
            resets = last.reset_count + jumped
        self.latest = Telemetry(time, position, velocity, rotation, reset_count=resets)
        return self.latest

    def _when(self, stamp: float, arrival_time: float, wall_time: float) -> float:
        self.least_age = min(self.least_age, wall_time - stamp)
        delay = self.least_age if 0 < self.least_age < BELIEVABLE_AGE else 0.0
        return self._clock.when(stamp, arrival_time) - delay
