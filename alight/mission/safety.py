"""The conditions that end a mission, or take the vehicle out of the autopilot's hands."""

from alight.control.tuning import response_lag
from alight.frames import horizontal
from alight.messages import SCRIPT_COMPLETE, Authority, Order
from alight.mission.situation import Situation
from alight.mission.states import FINAL, GO_AROUND, LAND, TAKEOFF, TRACK

STALE_AFTER = 0.5
SILENCE = 0.1
LONGEST_VIDEO_DELAY = 0.7
SLOWEST_TELEMETRY = 10
FASTEST_DECK = 19.5
MOST_LEAN = 0.8
DECLINE_AFTER, WAIT_FOR_LULL = 10.0, 35.0
"""Seconds for which a deck is followed in the hope that it becomes fit to land on."""
SLOWEST_TAKEOFF = 0.25
TAKEOFF_ALLOWANCE = 10.0


def pilot_took_over(now: Situation) -> bool:
    return now.telemetry.authority == Authority.TAKEN


def motors_stopped(now: Situation) -> bool:
    return not now.telemetry.armed


def telemetry_age(now: Situation) -> float:
    """Beyond what is usual for this vehicle."""
    return now.time - now.telemetry.time - now.capabilities.telemetry_period


def telemetry_stale(now: Situation) -> bool:
    return telemetry_age(now) > max(STALE_AFTER, response_lag(now.capabilities))


def telemetry_fresh(now: Situation) -> bool:
    return telemetry_age(now) < STALE_AFTER / 2


def telemetry_flowing(now: Situation) -> bool:
    """Stricter than fresh, for the last metre."""
    return telemetry_fresh(now) and now.time - now.heard_at < now.capabilities.telemetry_period * 2 + SILENCE


def aborted(now: Situation) -> bool:
    return now.orders[Order.ABORT] > 0


def aborted_twice(now: Situation) -> bool:
    return now.orders[Order.ABORT] > 1


def battery_unknown(now: Situation) -> bool:
    return now.telemetry.battery is None or not now.telemetry.battery >= 0


def battery_low(now: Situation) -> bool:
    return _charge(now) <= now.settings.safety.low_battery or battery_critical(now)


def battery_critical(now: Situation) -> bool:
    return _charge(now) <= now.settings.safety.critical_battery


def last_chance(now: Situation) -> bool:
    """Over water on a failing battery, any attempt at the pad is better than none."""
    over_water = not now.settings.safety.ground_landable
    return over_water and battery_low(now) and not (now.blind or aborted_twice(now))


def landing_wanted(now: Situation) -> bool:
    return now.settings.landing.enabled or now.orders[Order.LAND] > 0 or last_chance(now)


def objection_to_deck(now: Situation) -> str:
    """Why the vehicle should not land on the deck that it is following, if there is a reason."""
    if not now.pad or last_chance(now):
        return ""
    speed, detector_speed = abs(horizontal(now.pad.velocity)), now.capabilities.land_detector_speed
    if now.settings.touchdown.motor_stop == "autopilot" and speed > detector_speed:
        return (
            f"the deck moves at {speed:.1f} m/s, and the vehicle notices a landing only below "
            f"{detector_speed:g} m/s; see touchdown.motor_stop"
        )
    if speed > now.max_speed:
        return f"the deck moves at {speed:.1f} m/s, faster than the vehicle or safety.max_speed allows"
    if speed > FASTEST_DECK:
        return f"the deck moves at {speed:.1f} m/s, and landings are safe only up to {FASTEST_DECK:g} m/s"
    if abs(now.loop.disturbance.lean) > MOST_LEAN * now.loop.most_thrust:
        return "holding station against the air leaves no tilt to spare for a landing"
    if now.gale.forbids_deck:
        return "the gusts could blow the vehicle over once it is down"
    if now.capabilities.telemetry_period > 1 / SLOWEST_TELEMETRY and not now.capabilities.camera_levelled:
        return f"a camera fixed to the body needs telemetry at {SLOWEST_TELEMETRY} Hz or more"
    if now.estimator.delay.seconds > LONGEST_VIDEO_DELAY:
        return f"the video is {now.estimator.delay.seconds:.2f} s late, too late to land by"
    return ""


def reason_to_give_up(now: Situation) -> str:
    if last_chance(now):
        return ""
    landing, spent = now.settings.landing, now.time_spent
    if now.fault:
        return now.fault
    if aborted(now):
        return "the operator aborted the mission"
    if battery_low(now):
        return "the battery is low"
    if spent[TAKEOFF] > TAKEOFF_ALLOWANCE + now.plan.altitude / SLOWEST_TAKEOFF:
        return "the vehicle did not reach the search height"
    if now.settings.script and not now.sticks:
        return SCRIPT_COMPLETE
    if now.search_time_left < 0 or (now.route.finished and not now.plan.repeats):
        return "the search ended without a pad to land on"
    if now.entries[GO_AROUND] > landing.attempts:
        return f"the landing was broken off more than {landing.attempts} times (landing.attempts)"
    patience = WAIT_FOR_LULL if now.gale.forbids_deck else DECLINE_AFTER
    if now.declined_for > patience and (objection := objection_to_deck(now)):
        return objection
    if spent[TRACK] + spent[LAND] > landing.timeout and now.mode != FINAL:
        return f"the pad was tracked for {landing.timeout:g} s without a landing (landing.timeout)"
    return ""


def _charge(now: Situation) -> float:
    return 1.0 if battery_unknown(now) else now.telemetry.battery or 0.0
