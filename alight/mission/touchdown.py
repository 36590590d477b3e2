"""The last metre: when to commit to the deck, when to break off, and when the feet are down."""

import math

from alight.frames import clip, horizontal
from alight.mission import safety
from alight.mission.landing import IN_SIGHT, TOO_MUCH_DISCORD, pad_in_sight
from alight.mission.situation import Situation
from alight.mission.states import LAND, TOUCHDOWN

LAST_METRES = 1.6
FINAL_HEIGHT = 0.3
"""Where the vehicle waits for a steady moment."""
GATE_DEPTH = 0.1
OWN_LANDING_HEIGHT = 0.35
CONTACT_HEIGHT = 0.1
GRAZING_HEIGHT = 0.015
LIFTED_HEIGHT = 0.14

STEADY_SLIP, UNSAFE_SLIP, DESPERATE_SLIP = 0.2, 0.3, 0.42
STEADY_MISS = 0.4
"""As a share of `landing.max_miss`."""
REACTION_TIME = 0.22
SURE_RETURN_TIME = 0.12
"""Seconds before contact, on top of the command delay, after which a climb may come too late."""
LULL_NEEDED = 0.9
"""From committing to contact, and from a manoeuvre to its being noticed."""
CRUISING = 0.5
"""m/s². A deck that is turning or braking harder may do the opposite next, which doubles the surprise."""
LONGEST_WAIT_FOR_LULL = 20.0
"""Late video can leave no time to settle between two turns, however long it waits."""
SLOWEST_SINK = 0.35
"""The share of the touchdown speed that is reckoned with while the vehicle sinks more slowly."""
BLIND_AT_CONTACT = 0.65
"""The most seconds between the last sighting and contact, on top of what the camera's blind gap forces."""
SLIGHT_GAP = 0.05

CALM_IN_LAGS = 0.9
CALM_RAMP = 0.1
MOST_CALM = 0.95


def steady_over_pad(now: Situation) -> bool:
    miss, slip = _errors_at_contact(now)
    return (
        pad_in_sight(now)
        and miss < STEADY_MISS * now.settings.landing.max_miss
        and slip < STEADY_SLIP
        and _in_a_lull(now)
        and not now.alarm.raised
        and not safety.objection_to_deck(now)
    )


def ready_for_final(now: Situation) -> bool:
    return now.height < FINAL_HEIGHT + GATE_DEPTH and steady_over_pad(now)


def sightings_disagree(now: Situation) -> bool:
    """Frames out of order or a second pad: the track may look sure of itself, and be wrong."""
    return _in_last_metres(now) and now.pad is not None and now.pad.discord > TOO_MUCH_DISCORD


def telemetry_falters(now: Situation) -> bool:
    """The last command before a link is lost goes on being flown, so it has to be a climb."""
    return not (safety.telemetry_flowing(now) if _in_last_metres(now) else safety.telemetry_fresh(now))


def contact_would_be_unsafe(now: Situation) -> str:
    if not now.pad:
        return "the pad was lost"
    if now.pad.unseen_for > _longest_blind(now) + IN_SIGHT:
        return "the pad has been out of sight too long to confirm contact"
    time_to_climb = _time_to_contact(now) - now.capabilities.command_delay
    if time_to_climb < now.capabilities.stopping_time:
        return ""
    miss, slip = _errors_at_contact(now)
    if now.alarm.raised:
        return "the deck has begun a manoeuvre"
    if time_to_climb < SURE_RETURN_TIME and slip < DESPERATE_SLIP:
        return ""
    if miss > now.settings.landing.max_miss:
        return f"the feet would miss by {miss:.2f} m"
    if slip > UNSAFE_SLIP:
        return f"the feet would slip at {slip:.2f} m/s"
    blind_by_contact = now.pad.unseen_for + now.height / now.settings.landing.touchdown_speed
    # A deck can manoeuvre at any time, so only a camera that cannot see it from close up lands blind.
    allowed = _longest_blind(now) if _blind_gap(now) > SLIGHT_GAP else 0.0
    return "" if pad_in_sight(now) or blind_by_contact <= allowed else "the pad went out of sight"


def on_deck(now: Situation) -> str:
    if not now.capabilities.lands_itself:
        return signs_of_contact(now)
    low_enough = pad_in_sight(now) and now.height < OWN_LANDING_HEIGHT and not contact_would_be_unsafe(now)
    return "the vehicle's own landing takes over" if low_enough else ""


def signs_of_contact(now: Situation) -> str:
    """Needs the camera and the body to agree, each on fresh evidence."""
    if not now.pad or now.pad.unseen_for > _longest_blind(now) + IN_SIGHT:
        return ""
    # A softer jolt is weaker evidence, so the camera's has to be stronger.
    if now.height > CONTACT_HEIGHT * now.contact.firmness:
        return ""
    if now.contact.jolted:
        return "the camera puts the feet on the deck, and the body felt a jolt"
    # Against a heaving deck that is only predicted, any descent may seem to stall.
    watched = now.pad.unseen_for < _longest_blind(now) - BLIND_AT_CONTACT + IN_SIGHT
    stalled = now.contact.held_up if now.height < GRAZING_HEIGHT else now.contact.stalled
    if now.height < CONTACT_HEIGHT / 2 and ((watched and stalled) or now.telemetry.landed):
        return "the camera puts the feet on the deck, and the descent has stalled"
    return ""


def deck_not_where_expected(now: Situation) -> bool:
    return now.height < -1.5 * CONTACT_HEIGHT


def lifted_off_deck(now: Situation) -> bool:
    limit = LIFTED_HEIGHT + (OWN_LANDING_HEIGHT if now.capabilities.lands_itself else 0.0)
    return now.on_pad and pad_in_sight(now) and now.height > limit


def calm_for_contact(now: Situation) -> float:
    """A change of tilt swings the feet the wrong way first, so just before contact it only adds slip."""
    if now.mode == TOUCHDOWN and not now.capabilities.lands_itself:
        return MOST_CALM
    if not now.over_deck:
        return 0.0
    too_late = now.capabilities.command_delay + CALM_IN_LAGS * now.capabilities.tilt_lag
    return MOST_CALM * clip((too_late - _time_to_contact(now)) / CALM_RAMP + 1, 0.0, 1.0)


def _in_a_lull(now: Situation) -> bool:
    """A late manoeuvre cannot be answered if it is a hard one, or if the vehicle is slow to break off."""
    if now.capabilities.stopping_time >= SURE_RETURN_TIME:
        return now.rhythm.likely_lull > LULL_NEEDED
    cruising = now.pad is not None and abs(horizontal(now.pad.acceleration)) < CRUISING
    return cruising or now.time_spent[LAND] > LONGEST_WAIT_FOR_LULL or now.rhythm.sure_lull > LULL_NEEDED


def _in_last_metres(now: Situation) -> bool:
    return now.height < LAST_METRES and _time_to_contact(now) > SURE_RETURN_TIME


def _time_to_contact(now: Situation) -> float:
    return max(now.height, 0.0) / max(now.sink, SLOWEST_SINK * now.settings.landing.touchdown_speed)


def _longest_blind(now: Situation) -> float:
    return BLIND_AT_CONTACT + _blind_gap(now) / now.settings.landing.touchdown_speed


def _blind_gap(now: Situation) -> float:
    """The height of the feet below which the camera is too close to read the pad."""
    camera_height = now.settings.vehicle.gear_height + now.settings.camera.position[2]
    return max(0.0, now.nearest_sight - camera_height)


def _errors_at_contact(now: Situation) -> tuple[float, float]:
    """Miss and slip, looking only as far ahead as the vehicle can no longer change them."""
    if not now.pad:
        return math.inf, math.inf
    if expected := now.loop.homing.errors_at_contact:
        return expected
    drift = horizontal(now.pad.velocity) - horizontal(now.vehicle.velocity)
    gaining = horizontal(now.pad.acceleration) - now.loop.acceleration
    return abs(now.offset + drift * REACTION_TIME), abs(drift + gaining * REACTION_TIME)
