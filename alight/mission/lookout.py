"""Looking for a pad that was lost: around where it should be by now, then back where it was last seen."""

from typing import TYPE_CHECKING

from alight.frames import horizontal
from alight.mission.route import Route
from alight.mission.search import spiral

if TYPE_CHECKING:
    from alight.mission.situation import Situation

LANES_AROUND_PREDICTION, LANES_AROUND_LAST_SIGHT = 0.3, 1.0
LOOKING_SPEED = 3.0
"""Relative to the pad's course. Any faster, and the turns would tilt the camera away."""
TURNING_TIME = 8.0
"""Seconds that the way back costs on top of its length."""


class Lookout:
    def __init__(self, now: "Situation") -> None:
        self.finished = False
        self._now = now
        pad = now.last_known_pad
        self._last_seen = horizontal(pad.position) if pad else now.position
        self._pad_velocity = horizontal(pad.velocity) if pad else 0j
        self._drift = horizontal(now.pad.velocity) if now.pad else self._pad_velocity
        """Of the frame that the route is flown in."""
        self._began, self._going_back = now.time, False
        self._route = self._around(
            now.position, LANES_AROUND_PREDICTION, min(LOOKING_SPEED, now.settings.search.speed)
        )

    def velocity(self) -> complex:
        now = self._now
        velocity = self._drift + self._route.velocity(now.position - self._drift * (now.time - self._began))
        at_fence = not self._going_back and now.fence.inside(now.position) != now.position
        if self._route.finished or at_fence:
            self.finished = self._going_back or not self._worth_going_back()
            self._going_back, self._drift = True, 0j
            self._route = self._around(
                now.fence.inside(self._last_seen), LANES_AROUND_LAST_SIGHT, now.settings.search.speed
            )
        return velocity

    def _around(self, centre: complex, lanes: float, speed: float) -> Route:
        lane = self._now.plan.lane_width
        return Route(self._now.position, [centre + point for point in spiral(lanes * lane, lane)], speed)

    def _worth_going_back(self) -> bool:
        """Not if a search along a path could then no longer catch up with a pad that has driven on."""
        now, search = self._now, self._now.settings.search
        speed, pad_speed = min(search.speed, now.max_speed), abs(self._pad_velocity)
        way_back = abs(self._last_seen - now.position)
        away_for = way_back / speed + TURNING_TIME
        lead = way_back + pad_speed * away_for
        return search.pattern != "path" or lead < (speed - pad_speed) * (now.search_time_left - away_for)
