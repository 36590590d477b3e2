"""The mission's transitions, as data. One table flies, draws the diagram and drives the tests.

At each tick the rules of the outermost state are tried first, in order, and the first that holds is taken. A
rule is skipped inside the state that it leads to.
"""

from collections.abc import Callable
from dataclasses import dataclass

from alight.messages import Outcome
from alight.mission import ground, landing, link, preflight, retreat, safety, touchdown
from alight.mission.avoidance import conditions as avoidance
from alight.mission.situation import Situation
from alight.mission.states import (
    AIRBORNE,
    APPROACH,
    AVOID,
    BRAKE,
    DESCEND,
    DONE,
    EXPLORE,
    FAILSAFE,
    FINAL,
    FOLLOW,
    GO_AROUND,
    HANDED_OVER,
    HOLD,
    LAND,
    LAND_HERE,
    LINK_LOST,
    MANUAL,
    PREFLIGHT,
    REACQUIRE,
    RETURN,
    SIDESTEP,
    TAKEOFF,
    TOUCHDOWN,
    TRACK,
)

Condition = Callable[[Situation], bool | str]
"""A condition that returns words gives the transition its reason."""

SHARE_OF_SEARCH_HEIGHT = 0.85
LONGEST_ON_DECK = 8.0
LONGEST_HOLD, LONGEST_WAIT_FOR_PILOT = 10.0, 300.0


@dataclass(frozen=True, slots=True)
class Rule:
    source: str
    target: str
    when: Condition
    reason: str
    outcome: Outcome | None = None


@dataclass(frozen=True, slots=True)
class After:
    """The timeout of a state that waits."""

    seconds: float

    def __call__(self, now: Situation) -> bool:
        return now.in_mode_for > self.seconds


def at_search_height(now: Situation) -> bool:
    return now.altitude > SHARE_OF_SEARCH_HEIGHT * now.plan.altitude


def looked_around(now: Situation) -> bool:
    return now.lookout is not None and now.lookout.finished


def sticks_held(now: Situation) -> bool:
    return now.sticks is not None


def sticks_released(now: Situation) -> bool:
    return now.sticks is None


def leaves_fence_before_contact(now: Situation) -> bool:
    """With the feet all but down, a climb would only drag them. The fence is still a second away."""
    return landing.pad_leaves_fence(now) and not (now.mode == FINAL and now.height < touchdown.CONTACT_HEIGHT)


def stopped_on_pad(now: Situation) -> bool:
    down = now.mode == TOUCHDOWN or now.height < touchdown.LIFTED_HEIGHT
    return safety.motors_stopped(now) and now.on_pad and down


def stopped_on_ground(now: Situation) -> bool:
    return safety.motors_stopped(now) and now.mode in (LAND_HERE, TOUCHDOWN)


def surely_lifted_off(now: Situation) -> bool:
    """In a gap in telemetry, the last sample's bounce would pass for a climb."""
    return safety.telemetry_flowing(now) and touchdown.lifted_off_deck(now)


def waited_on_deck(now: Situation) -> bool:
    return now.on_pad and now.in_mode_for > LONGEST_ON_DECK and safety.telemetry_fresh(now)


def given_up(now: Situation) -> str:
    reason = avoidance.reason_to_give_up(now)
    return f"{reason}; holding for the wind to ease" if reason and retreat.waits_out_gale(now) else reason


def left_to_pilot(now: Situation) -> bool:
    return retreat.nowhere_to_land(now) and (
        safety.aborted_twice(now) or now.time_spent[HOLD] > LONGEST_WAIT_FOR_PILOT
    )


def hold_overdue(now: Situation) -> bool:
    return not retreat.nowhere_to_land(now) and now.in_mode_for > LONGEST_HOLD


ON_PAD, ELSEWHERE = Outcome.LANDED_ON_PAD, Outcome.LANDED_ELSEWHERE
TO_PILOT, FAILED = Outcome.HANDED_OVER, Outcome.FAILED
TOOK_OVER = "the pilot or the vehicle's own failsafe took over"

RULES = (
    Rule(PREFLIGHT, HANDED_OVER, safety.pilot_took_over, TOOK_OVER, TO_PILOT),
    Rule(PREFLIGHT, AIRBORNE, preflight.engaged, "armed and obeying"),
    Rule(PREFLIGHT, DONE, preflight.aborted_before_arming, "the operator aborted before take-off", FAILED),
    Rule(PREFLIGHT, DONE, preflight.too_flat_to_arm, "the battery is too low to take off", FAILED),
    Rule(PREFLIGHT, DONE, preflight.never_got_ready, "not ready after 20 s", FAILED),
    #
    Rule(AIRBORNE, DONE, stopped_on_pad, "the vehicle stopped its motors on the pad", ON_PAD),
    Rule(AIRBORNE, DONE, stopped_on_ground, "the vehicle stopped its motors on the ground", ELSEWHERE),
    Rule(AIRBORNE, HANDED_OVER, safety.pilot_took_over, TOOK_OVER, TO_PILOT),
    Rule(AIRBORNE, DONE, safety.motors_stopped, "the motors stopped unasked", FAILED),
    Rule(AIRBORNE, LINK_LOST, safety.telemetry_stale, "telemetry is stale"),
    Rule(AIRBORNE, FAILSAFE, given_up, "the landing is given up"),
    #
    Rule(TAKEOFF, EXPLORE, at_search_height, "at the search height"),
    Rule(EXPLORE, MANUAL, sticks_held, "the sticks are in use"),
    Rule(EXPLORE, AVOID, avoidance.blocked, "an obstacle is in the way"),
    Rule(EXPLORE, TRACK, landing.pad_found, "pad found"),
    Rule(MANUAL, EXPLORE, sticks_released, "the sticks were let go"),
    #
    Rule(REACQUIRE, MANUAL, sticks_held, "the sticks are in use"),
    Rule(REACQUIRE, AVOID, avoidance.blocked, "an obstacle is in the way"),
    Rule(REACQUIRE, TRACK, landing.pad_found, "pad found again"),
    Rule(REACQUIRE, EXPLORE, looked_around, "the pad is not near where it was lost"),
    Rule(REACQUIRE, EXPLORE, After(45), "looked around for 45 s"),
    #
    Rule(TRACK, MANUAL, sticks_held, "the sticks are in use"),
    Rule(TRACK, AVOID, avoidance.blocked, "an obstacle is in the way"),
    Rule(TRACK, REACQUIRE, landing.pad_lost, "pad lost"),
    Rule(TRACK, EXPLORE, landing.pad_leaves_fence, "the pad is leaving the fence"),
    Rule(APPROACH, FOLLOW, landing.pad_motion_known, "the pad's motion is known"),
    Rule(FOLLOW, LAND, avoidance.cleared_to_land, "cleared to land"),
    #
    Rule(LAND, GO_AROUND, leaves_fence_before_contact, "the pad is leaving the fence"),
    Rule(LAND, GO_AROUND, touchdown.sightings_disagree, "the sightings disagree with each other"),
    Rule(LAND, GO_AROUND, touchdown.telemetry_falters, "telemetry is late"),
    Rule(DESCEND, GO_AROUND, landing.pad_lost_while_landing, "the pad went out of sight"),
    Rule(DESCEND, GO_AROUND, avoidance.hindered, "an obstacle or a stale range finder holds it back"),
    Rule(DESCEND, FINAL, touchdown.ready_for_final, "low and steady over the pad"),
    Rule(DESCEND, GO_AROUND, After(40), "no steady moment came in 40 s"),
    Rule(FINAL, TOUCHDOWN, touchdown.on_deck, "two signs of contact"),
    Rule(FINAL, GO_AROUND, touchdown.contact_would_be_unsafe, "contact would be unsafe"),
    Rule(FINAL, GO_AROUND, touchdown.deck_not_where_expected, "the deck was not where expected"),
    Rule(FINAL, GO_AROUND, After(4), "no contact in 4 s"),
    Rule(GO_AROUND, FOLLOW, landing.ready_to_try_again, "clear of the deck"),
    Rule(GO_AROUND, FOLLOW, After(5), "climbed for 5 s"),
    #
    Rule(AVOID, LAND_HERE, avoidance.no_way_home, "no way home"),
    Rule(AVOID, MANUAL, avoidance.sticks_take_over, "the sticks are in use"),
    Rule(BRAKE, SIDESTEP, avoidance.way_found, "a way round was seen to be free"),
    Rule(SIDESTEP, RETURN, avoidance.past_obstacle_homeward, "past the obstacle"),
    Rule(SIDESTEP, EXPLORE, avoidance.past_obstacle, "past the obstacle"),
    Rule(SIDESTEP, BRAKE, avoidance.blocked, "the way round is blocked"),
    #
    Rule(FAILSAFE, TOUCHDOWN, ground.landed, "the vehicle has landed"),
    Rule(FAILSAFE, EXPLORE, safety.last_chance, "the battery is failing over water"),
    Rule(HOLD, RETURN, retreat.may_return, "the rally point is in reach"),
    Rule(HOLD, LAND_HERE, retreat.may_land_elsewhere, "no time or reach for the rally point"),
    Rule(HOLD, LAND_HERE, hold_overdue, "not clear of the deck after 10 s"),
    Rule(HOLD, HANDED_OVER, left_to_pilot, "nowhere to land: left to the pilot", TO_PILOT),
    Rule(RETURN, LAND_HERE, retreat.over_landing_spot, "at the rally point"),
    Rule(RETURN, LAND_HERE, retreat.must_land_now, "no time to return"),
    Rule(RETURN, LAND_HERE, retreat.return_overdue, "the return is overdue"),
    Rule(RETURN, LAND_HERE, avoidance.no_way_home, "no way home"),
    Rule(RETURN, AVOID, avoidance.blocked, "an obstacle is in the way"),
    Rule(LAND_HERE, TOUCHDOWN, ground.felt, "the ground has stopped the descent"),
    Rule(LAND_HERE, HOLD, ground.gale_forbids, "too gusty to land on the ground"),
    Rule(LAND_HERE, HANDED_OVER, After(300), "no ground found in 300 s", TO_PILOT),
    #
    Rule(LINK_LOST, HANDED_OVER, safety.pilot_took_over, TOOK_OVER, TO_PILOT),
    Rule(LINK_LOST, TAKEOFF, link.back_in_takeoff, "telemetry is back, in the take-off"),
    Rule(LINK_LOST, LAND_HERE, link.back_in_ground_landing, "telemetry is back, in a landing on the ground"),
    Rule(LINK_LOST, HOLD, link.back_in_failsafe, "telemetry is back, with the pad given up"),
    Rule(LINK_LOST, EXPLORE, safety.telemetry_fresh, "telemetry is back"),
    Rule(LINK_LOST, DONE, After(5), "the link was lost: the vehicle is left to its own failsafe", FAILED),
    #
    Rule(TOUCHDOWN, DONE, stopped_on_pad, "motors stopped on the pad", ON_PAD),
    Rule(TOUCHDOWN, DONE, stopped_on_ground, "motors stopped on the ground", ELSEWHERE),
    Rule(TOUCHDOWN, HANDED_OVER, safety.pilot_took_over, TOOK_OVER, TO_PILOT),
    Rule(TOUCHDOWN, LAND_HERE, ground.still_falling, "that was not the ground"),
    Rule(TOUCHDOWN, GO_AROUND, surely_lifted_off, "the vehicle lifted off the deck"),
    Rule(TOUCHDOWN, GO_AROUND, waited_on_deck, "the motors did not stop in 8 s"),
    Rule(TOUCHDOWN, DONE, After(15), "the motors did not stop in 15 s", FAILED),
)
