"""Where to fly to find the pad, and at what height the camera can read it."""

import math
from dataclasses import dataclass

from alight.configs.settings import SearchSettings, Settings
from alight.errors import InputError
from alight.frames import direction, shorten
from alight.perception.field_of_view import field_of_view
from alight.perception.layout import readable_range

SHARE_OF_REACH = 0.7
"""The default height over the pad, as a share of the furthest that it can be read from."""
LOWEST_PASS = 2.0
"""Metres over the pad. From any lower, it would be gone from the picture before the vehicle could stop."""
LANE_OVERLAP = 0.2
SPIRAL_STEP = math.radians(15)
INSIDE_LIMITS = 0.5
"""Metres that the search keeps from the ceiling, and twice as many from the fence."""
LEAST_CLEARANCE = 0.3
MOST_LANES = 2000
ALTITUDE_DRIFT = 0.28
"""Metres that it is allowed to have drifted by after a second. It grows with the root of time."""


@dataclass(frozen=True, slots=True)
class SearchPlan:
    altitude: float
    lane_width: float
    points: tuple[complex, ...]
    repeats: bool
    """Whether it starts over at the last point, until `search.timeout`."""
    highest: float
    """From where the pad can still be read."""

    def altitude_after(self, seconds: float) -> float:
        """The vehicle's altitude drifts, so a low search rises with time to stay off the ground."""
        return max(self.altitude, min(altitude_drift(seconds), self.highest))


def altitude_drift(seconds: float) -> float:
    return ALTITUDE_DRIFT * math.sqrt(seconds)


def plan_search(settings: Settings, vehicle_ceiling: float | None = None) -> SearchPlan:
    search = settings.search
    ceiling = min(settings.safety.ceiling, vehicle_ceiling or math.inf)
    nearest, furthest = readable_range(settings.pad, settings.camera.calibration)
    swath_per_metre = 2 * math.tan(field_of_view(settings.camera, levelled=False).half_narrow)
    height = SHARE_OF_REACH * furthest
    if search.pattern == "path" and search.lane_width:
        height = min(height, max(LOWEST_PASS, search.lane_width / (1 - LANE_OVERLAP) / swath_per_metre))
    altitude = search.altitude or min(search.pad_height + height, ceiling - INSIDE_LIMITS)
    _check_altitude(search, altitude, nearest, furthest, ceiling)
    swath = (altitude - search.pad_height) * swath_per_metre
    lane_width = search.lane_width or (1 - LANE_OVERLAP) * swath
    if search.pattern in ("spiral", "lawnmower"):
        if lane_width > swath:
            raise InputError(
                f"search.lane_width: {lane_width:g} m leaves gaps. "
                f"From {altitude:.1f} m this camera sees a strip {swath:.1f} m wide."
            )
        if 2 * search.radius / lane_width > MOST_LANES:
            raise InputError(f"search.radius: {search.radius:g} m needs more than {MOST_LANES} lanes.")
    if search.pattern != "path" and abs(complex(*search.centre)) > settings.safety.fence_radius:
        raise InputError(
            f"search.centre: it lies beyond safety.fence_radius, {settings.safety.fence_radius:g} m."
        )
    reach = max(0.0, settings.safety.fence_radius - 2 * INSIDE_LIMITS)
    points = tuple(shorten(point, reach) for point in _pattern(search, lane_width))
    sees_ground = any(finder.way == "down" for finder in settings.rangefinders)
    highest = altitude if sees_ground else min(search.pad_height + furthest, ceiling - INSIDE_LIMITS)
    return SearchPlan(altitude, lane_width, points, search.pattern != "path", highest)


def spiral(radius: float, lane_width: float) -> list[complex]:
    turns = radius / lane_width + 0.5
    angles = [step * SPIRAL_STEP for step in range(math.ceil(turns * math.tau / SPIRAL_STEP) + 1)]
    return [min(radius, lane_width * angle / math.tau) * direction(angle) for angle in angles]


def _check_altitude(
    search: SearchSettings, altitude: float, nearest: float, furthest: float, ceiling: float
) -> None:
    if altitude > ceiling:
        raise InputError(f"search.altitude: {altitude:g} m is above the ceiling of {ceiling:g} m.")
    if not nearest <= altitude - search.pad_height <= furthest:
        raise InputError(
            f"search.altitude: {altitude:.1f} m is {altitude - search.pad_height:.1f} m above the pad "
            f"(search.pad_height is {search.pad_height:g}), and this camera reads it only from "
            f"{nearest:.2f} to {furthest:.1f} m."
        )
    if altitude - search.pad_height < LEAST_CLEARANCE:
        raise InputError(
            f"search.altitude: {altitude:.2f} m is less than {LEAST_CLEARANCE:g} m above the pad "
            f"(search.pad_height is {search.pad_height:g}). "
            f"This camera reads the pad from up to {furthest:.2f} m; larger tags read from further."
        )


def _pattern(search: SearchSettings, lane_width: float) -> list[complex]:
    centre = complex(*search.centre)
    match search.pattern:
        case "hover":
            return [centre]
        case "path":
            if not search.path:
                raise InputError("search.path: a `path` search needs at least one point.")
            return [complex(*point) for point in search.path]
        case "spiral":
            return [centre + point for point in spiral(search.radius, lane_width)]
        case "lawnmower":
            lanes = math.ceil(2 * search.radius / lane_width)
            norths = [search.radius * ((2 * lane + 1) / lanes - 1) for lane in range(lanes)]
            return [
                centre + complex(end * search.radius * (-1) ** lane, north)
                for lane, north in enumerate(norths)
                for end in (-1, 1)
            ]
