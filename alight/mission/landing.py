"""The conditions that take the vehicle from a first sighting to a descent, and back after a go-around."""

from alight.mission import safety
from alight.mission.situation import Situation

IN_SIGHT = 0.25
LOST_WHILE_LANDING = 1.3
LOST, LOST_FROM_AFAR = 4.0, 7.5
"""Seconds without a sighting. A pad that was glimpsed far off gets the time to fly there."""
KNOWN_VELOCITY = 0.35
TOO_MUCH_DISCORD = 0.2
GO_AROUND_HEIGHT = 0.8


def pad_in_sight(now: Situation) -> bool:
    return now.pad is not None and now.pad.unseen_for < IN_SIGHT


def pad_found(now: Situation) -> bool:
    return now.pad is not None and pad_in_sight(now) and now.fence.admits(now.pad)


def pad_motion_known(now: Situation) -> bool:
    return now.pad is not None and pad_in_sight(now) and now.pad.velocity_sigma < KNOWN_VELOCITY


def pad_lost(now: Situation) -> bool:
    overhead = abs(now.offset) < now.height / 3
    return now.pad is None or now.pad.unseen_for > (LOST if overhead else LOST_FROM_AFAR)


def pad_lost_while_landing(now: Situation) -> bool:
    return now.pad is None or now.pad.unseen_for > LOST_WHILE_LANDING


def pad_leaves_fence(now: Situation) -> bool:
    return now.pad is not None and now.pad.velocity_sigma < KNOWN_VELOCITY and not now.fence.admits(now.pad)


def sightings_agree(now: Situation) -> bool:
    return now.pad is not None and now.pad.discord < TOO_MUCH_DISCORD / 2


def cleared_to_land(now: Situation) -> bool:
    return (
        safety.landing_wanted(now)
        and pad_motion_known(now)
        and now.estimator.delay_settled
        and sightings_agree(now)
        and safety.telemetry_flowing(now)
        and not safety.objection_to_deck(now)
    )


def clear_of_deck(now: Situation) -> bool:
    return now.pad is None or now.clearance > min(GO_AROUND_HEIGHT, 0.9 * now.follow_height)


def ready_to_try_again(now: Situation) -> bool:
    waited = pad_in_sight(now) or now.in_mode_for > LOST_WHILE_LANDING
    # While sightings disagree, the height that says that it is clear may be wrong too.
    believable = now.pad is None or now.pad.discord < TOO_MUCH_DISCORD
    return waited and believable and clear_of_deck(now) and safety.telemetry_flowing(now)
