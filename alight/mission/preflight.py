"""The conditions on the ground: when to ask the vehicle to arm, and when to call the flight off."""

import math

from alight.messages import Authority, Order
from alight.mission import safety
from alight.mission.situation import Situation

ARMING_TIME = 1.0
LONGEST_ENGAGING = 20.0
LONGEST_WAIT_FOR_START = 3600.0


def started(now: Situation) -> bool:
    return not now.capabilities.waits_for_start or now.orders[Order.START] > 0


def ready_to_engage(now: Situation) -> bool:
    fit = started(now) and now.video_seen and not (safety.battery_low(now) or safety.aborted(now))
    return safety.telemetry_fresh(now) and (fit or committed(now))


def committed(now: Situation) -> bool:
    """Once it may be arming or taking off by itself, the only way out is to take control and land."""
    return now.time - now.engaged_at < ARMING_TIME or (now.telemetry.armed and now.engaged_at > -math.inf)


def aborted_before_arming(now: Situation) -> bool:
    return safety.aborted(now) and not committed(now)


def too_flat_to_arm(now: Situation) -> bool:
    return safety.battery_low(now) and not committed(now)


def engaged(now: Situation) -> bool:
    return ready_to_engage(now) and now.telemetry.armed and now.telemetry.authority == Authority.OURS


def never_got_ready(now: Situation) -> str:
    if not started(now):
        return "no order to start came" if now.in_mode_for > LONGEST_WAIT_FOR_START else ""
    if now.engaging_for < LONGEST_ENGAGING:
        return ""
    if not safety.telemetry_fresh(now):
        return "no telemetry came"
    return "the vehicle did not arm and accept commands" if now.video_seen else "no video came"
