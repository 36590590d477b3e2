"""Where on the ground the platform will not run the vehicle over."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from alight.frames import direction, horizontal
from alight.mission.route import nearest_on_leg

if TYPE_CHECKING:
    from alight.mission.situation import Situation

BERTH, TIGHT_BERTH = 2.0, 1.0
"""Metres between the vehicle and the platform's way, on top of their own sizes."""
COURSE_DOUBT, MOST_DOUBT = 0.15, 8.0
"""The berth widens by at least this much for each metre along a course, which is only an estimate."""
COURSE_AHEAD = 30.0
"""Seconds from now for which the platform's course is kept clear of."""
STANDING, TURNING = 0.3, 0.1
AT_RALLY_POINT = 1.0
FURTHEST_ASIDE = 30.0
SPARE = 0.3
"""A new spot is this much clearer than it need be, so that it does not change with every sighting."""
BEARINGS = [direction(math.tau * step / 16) for step in range(16)]
REVIEW_PERIOD = 0.2


@dataclass(frozen=True, slots=True)
class Way:
    """A strip of ground that the platform may drive along."""

    start: complex
    end: complex
    berth: float
    widening: float = 0.0

    def room(self, point: complex) -> float:
        """Negative on the strip."""
        nearest = nearest_on_leg(self.start, self.end, point)
        return abs(point - nearest) - self.berth - min(MOST_DOUBT, self.widening * abs(nearest - self.start))


class LandingSite:
    def __init__(self, now: "Situation") -> None:
        self.spot = 0j
        self._now = now
        self._sizes = max(now.settings.pad.size) / 2 + now.settings.vehicle.radius
        self._wanted = 0j
        self._path: list[Way] = []
        self._reviewed_at = -math.inf

    @property
    def rally_point(self) -> complex:
        return self._now.fence.inside(complex(*self._now.settings.safety.rally_point))

    @property
    def over_platform(self) -> bool:
        """Whether coming straight down could meet it."""
        return any(way.room(self._now.position) < 0 for way in self._course(tight=True))

    def aim_for(self, point: complex) -> None:
        """A search's path is where the platform is said to drive. The rally point is said to be safe."""
        self.spot = self._wanted = self._now.fence.inside(point)
        self._reviewed_at = -math.inf
        plan, berth = self._now.plan, BERTH + self._sizes + self._now.plan.lane_width / 2
        points = (plan.points[0], *plan.points) if self._now.settings.search.pattern == "path" else ()
        ways = (Way(*leg, berth) for leg in pairwise(points))
        self._path = [way for way in ways if way.room(self.spot) < FURTHEST_ASIDE]

    def review(self) -> None:
        """Moves the spot if the platform turns out to be on it, or heading for it."""
        now = self._now
        if now.time - self._reviewed_at < REVIEW_PERIOD:
            return
        self._reviewed_at = now.time
        if now.avoidance and now.avoidance.stuck:
            # Creeping blind is a risk too, so the path counts only for a platform that may come round again.
            circling = now.last_known_pad and abs(now.last_known_pad.turn_rate) > TURNING
            ways = self._course(tight=True) + (self._path if circling else [])
            self.spot = self._nearest_clear(now.position, ways, stuck=True)
        elif _room(self.spot, self._course() + ([] if self._at_rally_point else self._path)) < 0:
            self.spot = self._nearest_clear(self._wanted, self._course() + self._path)

    @property
    def _at_rally_point(self) -> bool:
        return abs(self.spot - self.rally_point) < AT_RALLY_POINT

    def _course(self, tight: bool = False) -> list[Way]:
        now = self._now
        if not (pad := now.last_known_pad):
            return []
        start, velocity = horizontal(pad.position), horizontal(pad.velocity)
        berth = self._sizes + (TIGHT_BERTH if tight else BERTH)
        unseen_for = now.time - now.pad_seen_at if abs(velocity) > STANDING else 0.0
        widening = 0.0 if tight else max(COURSE_DOUBT, pad.velocity_sigma / max(abs(velocity), STANDING))
        return [Way(start, start + velocity * (unseen_for + COURSE_AHEAD), berth, widening)]

    def _nearest_clear(self, start: complex, ways: list[Way], stuck: bool = False) -> complex:
        """Failing that, the clearest."""
        now = self._now
        if _room(start, ways) >= (SPARE if stuck else 0.0):
            return start
        points = [self._walk_clear(start, bearing, ways) for bearing in BEARINGS]
        if stuck and now.avoidance:
            points = list(filter(now.avoidance.may_creep_to, points)) or [start]
        return min(points, key=lambda point: (-min(_room(point, ways), SPARE), abs(point - start)))

    def _walk_clear(self, start: complex, bearing: complex, ways: list[Way]) -> complex:
        distance = 0.0
        while distance < FURTHEST_ASIDE and (room := _room(start + distance * bearing, ways)) < 2 * SPARE:
            distance += 3 * SPARE - room
        return self._now.fence.inside(start + distance * bearing)


def _room(point: complex, ways: list[Way]) -> float:
    return min((way.room(point) for way in ways), default=math.inf)
