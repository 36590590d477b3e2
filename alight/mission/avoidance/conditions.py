"""The conditions that lead into `avoid` and out of it. None holds on a vehicle without range finders."""

from alight.mission import landing, retreat, safety
from alight.mission.situation import Situation
from alight.mission.states import AVOID, RETURN, within

GIVE_UP_WHEN_STALE_FOR = 5.0
LOW_OVER_DECK = 1.5


def reason_to_give_up(now: Situation) -> str:
    if not now.avoidance:
        return safety.reason_to_give_up(now)
    if homeward(now):
        return ""
    return safety.reason_to_give_up(now) or ("" if safety.last_chance(now) else no_way_on(now))


def no_way_on(now: Situation) -> str:
    if not now.avoidance:
        return ""
    for sensor, seconds in enumerate(now.avoidance.stale_for):
        if seconds > GIVE_UP_WHEN_STALE_FOR:
            return f"rangefinders.{sensor} has given no readings for {GIVE_UP_WHEN_STALE_FOR:g} s"
    return now.avoidance.detour.dead_end


def homeward(now: Situation) -> bool:
    """Whether the detour under way interrupted a failsafe's return."""
    return now.avoidance is not None and now.avoidance.detour.homeward and within(now.mode, AVOID)


def no_way_home(now: Situation) -> str:
    if not now.avoidance or not (homeward(now) or now.mode == RETURN):
        return ""
    if homeward(now) and retreat.must_land_now(now):
        return "no time to return"
    if now.avoidance.blind:
        return "no range finder shows the way home"
    return now.avoidance.detour.dead_end if homeward(now) else ""


def blocked(now: Situation) -> bool:
    return now.avoidance is not None and now.avoidance.governor.blocked is not None


def hindered(now: Situation) -> bool:
    """Low over the deck, where falling behind it would be dangerous. Higher up, the funnel waits."""
    return now.avoidance is not None and now.avoidance.lately_hindered and now.height < LOW_OVER_DECK


def cleared_to_land(now: Situation) -> bool:
    return landing.cleared_to_land(now) and not (now.avoidance and now.avoidance.lately_hindered)


def way_found(now: Situation) -> bool:
    return now.avoidance is not None and now.avoidance.detour.way_found


def past_obstacle(now: Situation) -> bool:
    return now.avoidance is not None and now.avoidance.detour.finished


def past_obstacle_homeward(now: Situation) -> bool:
    return past_obstacle(now) and homeward(now)


def sticks_take_over(now: Situation) -> bool:
    return now.sticks is not None and not homeward(now)
