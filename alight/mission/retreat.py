"""Where to land when the pad is given up, and the conditions on the way there."""

from alight.frames import along, clip, horizontal
from alight.messages import PadEstimate
from alight.mission import landing, safety
from alight.mission.situation import Situation
from alight.mission.states import RETURN

PLATFORM_BERTH = 2.0
"""Metres between the vehicle on the ground and the platform's path, on top of their own sizes."""
COURSE_DOUBT = 0.15
"""The berth widens by this much for each metre along that path, whose bearing is only an estimate."""
MOST_DOUBT = 8.0
PATH_AHEAD = 30.0
"""Seconds of the platform's path that are kept clear of."""
ARRIVED = 0.4
AT_REST = 0.3
DESCENT_UNDER_WAY = 0.6
BOUNCE_TIME = 0.2
FALLING = 0.7


def rally_point(now: Situation) -> complex:
    return now.fence.inside(complex(*now.settings.safety.rally_point))


def clear_of_platform(now: Situation, spot: complex) -> complex:
    """The point nearest to `spot` that the platform, as last seen, is not on and not heading for."""
    pad = now.last_known_pad
    if not pad:
        return spot
    nearest = _nearest_on_path(pad, spot)
    doubt = min(MOST_DOUBT, COURSE_DOUBT * abs(nearest - horizontal(pad.position)))
    berth = PLATFORM_BERTH + doubt + max(now.settings.pad.size) / 2 + now.settings.vehicle.radius
    away = spot - nearest
    if abs(away) >= berth:
        return spot
    aside = away / abs(away) if abs(away) > 0.01 else 1j * _course(pad)
    return max(
        (now.fence.inside(nearest + side * berth * aside) for side in (1, -1)),
        key=lambda point: round(abs(point - nearest), 2),
    )


def may_land_elsewhere(now: Situation) -> bool:
    return now.settings.safety.ground_landable and landing.clear_of_deck(now)


def may_return(now: Situation) -> bool:
    in_reach = abs(rally_point(now) - now.position) <= now.settings.safety.rally_reach
    return may_land_elsewhere(now) and in_reach and not must_land_now(now)


def must_land_now(now: Situation) -> bool:
    return safety.battery_critical(now) or safety.aborted_twice(now)


def over_landing_spot(now: Situation) -> bool:
    return abs(now.landing_spot - now.position) < ARRIVED and abs(horizontal(now.vehicle.velocity)) < AT_REST


def return_overdue(now: Situation) -> bool:
    speed = min(now.settings.search.speed, now.max_speed)
    return now.time_spent[RETURN] > 30 + 2 * now.settings.safety.rally_reach / speed


def landed(now: Situation) -> bool:
    return now.telemetry.landed


def feels_ground(now: Situation) -> bool:
    """A land detector takes a second or two, in which pushing against friction could roll it over."""
    descending = now.in_mode_for > DESCENT_UNDER_WAY and not now.capabilities.lands_itself
    settled = abs(now.landing_spot - now.position) < 2 * ARRIVED
    return descending and settled and (now.contact.jolted or now.contact.stalled)


def still_falling(now: Situation) -> bool:
    return not now.on_pad and now.in_mode_for > BOUNCE_TIME and now.vehicle.velocity[2] < -FALLING


def _course(pad: PadEstimate) -> complex:
    velocity = horizontal(pad.velocity)
    return velocity / abs(velocity) if velocity else 1


def _nearest_on_path(pad: PadEstimate, spot: complex) -> complex:
    start, course = horizontal(pad.position), _course(pad)
    return start + course * clip(along(spot - start, course), 0.0, abs(horizontal(pad.velocity)) * PATH_AHEAD)
