"""Where the platform starts and how it drives, planned so that the mission's search comes across it.

The plan depends on the mission and the seed alone, never on what the vehicle does.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import chain, cycle, pairwise
from random import Random
from typing import NamedTuple

from alight.configs.mission import Mission
from alight.configs.sim import PlatformSettings
from alight.frames import clip, direction
from alight.sim.noise import any_direction, in_disc
from alight.sim.route import Leg, Route

RUN_UP = 4.0
"""The acceleration with which the platform pulls away, and that it expects of the search."""
CLOSING_TIME = 4.5
"""A platform that the search would take longer to overtake than this sets out later."""
SEEN_AHEAD = 2.0
SPEED_SPREAD, MAX_SPEED_ERROR = 0.1, 0.5
TAKEOFF_ROOM = 0.3

WEAVE_ACCELERATION, WEAVE_HALF_PERIOD, WEAVE_MAX_CURVATURE = 0.8, 3.0, 0.1
ERRATIC_TURN, ERRATIC_ACCELERATION, ERRATIC_PIECE = 1.5, 1.0, 0.25
CROSSING_APPROACH, CROSSING_BRAKING, CROSSING_BRAKES_WITHIN = 3.5, 1.5, 8.0


class Start(NamedTuple):
    position: complex
    heading: float
    departure: float
    meeting: float
    """About when the search first sees the platform. It keeps to its route until then."""


def plan_route(mission: Mission, random: Random) -> Route:
    settings = mission.sim.platform
    error = min(SPEED_SPREAD * settings.speed, MAX_SPEED_ERROR)
    speed = settings.speed + random.uniform(-error, error)
    if settings.motion == "crossing":
        start = _across_the_hover(mission, speed, random)
    elif mission.search.pattern == "path":
        start = _along_the_path(mission, speed, random)
    else:
        start = _in_the_area(mission, random)
    room = settings.size / math.sqrt(2) + mission.vehicle.radius + TAKEOFF_ROOM
    position = (
        start.position if abs(start.position) >= room else cmath.rect(room, cmath.phase(start.position))
    )
    legs = _legs(settings, speed, start, random) if speed else [Leg(math.inf)]
    return Route(position, start.heading, legs)


def _in_the_area(mission: Mission, random: Random) -> Start:
    settings, search = mission.sim.platform, mission.search
    radius = settings.off_path if search.pattern == "hover" else min(settings.within, search.radius)
    position = complex(*search.centre) + in_disc(random, radius)
    return Start(position, random.uniform(0, math.tau), settings.climb_time, settings.climb_time)


def _across_the_hover(mission: Mission, speed: float, random: Random) -> Start:
    settings, search = mission.sim.platform, mission.search
    forward, centre = any_direction(random), complex(*search.centre)
    passing = settings.climb_time + abs(centre) / search.speed + CROSSING_APPROACH
    distance = speed * max(passing - speed / (2 * RUN_UP), speed / (2 * RUN_UP))
    aside = random.uniform(-settings.off_path, settings.off_path)
    return Start(centre + complex(-distance, aside) * forward, cmath.phase(forward), 0.0, passing)


def _along_the_path(mission: Mission, speed: float, random: Random) -> Start:
    settings, search = mission.sim.platform, mission.search
    points = [complex(*point) for point in search.path] or [0j]
    position, heading = _point_along(points, settings.lead)
    if settings.motion in ("circle", "eight"):
        position += in_disc(random, settings.off_path)
    else:
        position += 1j * direction(heading) * random.uniform(-settings.off_path, settings.off_path)
    if not speed:
        return Start(position, heading, 0.0, 0.0)

    run_up_time, closing = search.speed / RUN_UP, search.speed - speed
    gap_at_speed = abs(points[0]) + settings.lead - closing**2 / (2 * RUN_UP)
    wait = clip((gap_at_speed - closing * CLOSING_TIME) / speed, 0.0, run_up_time)
    chase = max(gap_at_speed - speed * wait - SEEN_AHEAD, 0.0) / closing if closing > 0 else 0.0
    return Start(position, heading, settings.climb_time + wait, settings.climb_time + run_up_time + chase)


def _point_along(points: list[complex], distance: float) -> tuple[complex, float]:
    """The point and the heading this far along a path, or at its end."""
    heading = cmath.phase(points[0])
    for start, end in pairwise(points):
        if end != start:
            heading = cmath.phase(end - start)
            if distance <= abs(end - start):
                return start + distance * direction(heading), heading
            distance -= abs(end - start)
    return points[-1], heading


def _legs(settings: PlatformSettings, speed: float, start: Start, random: Random) -> Iterator[Leg]:
    curvature = 1 / settings.radius if settings.motion in ("circle", "eight") else 0.0
    run_up = Leg(speed / RUN_UP, RUN_UP, curvature)
    yield from (Leg(start.departure), run_up)
    until_met = Leg(max(start.meeting - start.departure - run_up.duration, 0.0))
    match settings.motion:
        case "straight" | "circle":
            yield Leg(math.inf, 0.0, curvature)
        case "eight":
            lap = math.tau * settings.radius / speed
            yield Leg(-run_up.duration / 2 % lap, 0.0, curvature)
            yield from cycle((Leg(lap, 0.0, -curvature), Leg(lap, 0.0, curvature)))
        case "weave":
            yield from chain([until_met], _weave(speed))
        case "erratic":
            yield from chain([until_met], _erratic(settings.speed, speed, random))
        case "crossing":
            yield Leg(until_met.duration + random.uniform(0, CROSSING_BRAKES_WITHIN))
            yield from (Leg(2 * speed / CROSSING_BRAKING, -CROSSING_BRAKING), Leg(math.inf))


def _weave(speed: float) -> Iterator[Leg]:
    curvature = min(WEAVE_ACCELERATION / speed**2, WEAVE_MAX_CURVATURE)
    yield Leg(WEAVE_HALF_PERIOD / 2, 0.0, curvature)
    yield from cycle((Leg(WEAVE_HALF_PERIOD, 0.0, -curvature), Leg(WEAVE_HALF_PERIOD, 0.0, curvature)))


def _erratic(nominal: float, speed: float, random: Random) -> Iterator[Leg]:
    """A new turn and acceleration every 2 to 5 s, at between half and one and a half times `nominal`."""
    while True:
        turn = random.uniform(-ERRATIC_TURN, ERRATIC_TURN)
        acceleration = random.uniform(-ERRATIC_ACCELERATION, ERRATIC_ACCELERATION)
        for _ in range(round(random.uniform(2, 5) / ERRATIC_PIECE)):
            reached = clip(speed + acceleration * ERRATIC_PIECE, nominal / 2, nominal * 3 / 2)
            yield Leg(ERRATIC_PIECE, (reached - speed) / ERRATIC_PIECE, turn / (speed * reached))
            speed = reached
