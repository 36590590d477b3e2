"""The conditions on the way from a pad that is given up to a landing on the ground."""

from alight.frames import horizontal
from alight.mission import landing, safety
from alight.mission.situation import Situation
from alight.mission.states import RETURN

ARRIVED = 0.4
AT_REST = 0.3
RETURN_ALLOWANCE = 30.0


def waits_out_gale(now: Situation) -> bool:
    """Only while it is known to have the charge for that, and nothing else presses it to come down."""
    pressed = safety.battery_low(now) or safety.battery_unknown(now) or safety.aborted(now) or now.fault
    return now.gale.forbids_ground and not pressed


def nowhere_to_land(now: Situation) -> bool:
    return not now.settings.safety.ground_landable or waits_out_gale(now)


def may_land_elsewhere(now: Situation) -> bool:
    return not nowhere_to_land(now) and landing.clear_of_deck(now)


def may_return(now: Situation) -> bool:
    in_reach = abs(now.site.rally_point - now.position) <= now.settings.safety.rally_reach
    return may_land_elsewhere(now) and in_reach and not must_land_now(now)


def must_land_now(now: Situation) -> bool:
    return safety.battery_critical(now) or safety.aborted_twice(now)


def over_landing_spot(now: Situation) -> bool:
    return abs(now.site.spot - now.position) < ARRIVED and abs(horizontal(now.vehicle.velocity)) < AT_REST


def return_overdue(now: Situation) -> bool:
    speed = min(now.settings.search.speed, now.max_speed)
    return now.time_spent[RETURN] > RETURN_ALLOWANCE + 2 * now.settings.safety.rally_reach / speed
