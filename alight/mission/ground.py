"""Landing on the ground, whose height is known only as well as the vehicle's drifting altitude."""

from dataclasses import replace

from alight.frames import clip, horizontal
from alight.messages import Setpoint
from alight.mission import retreat, safety
from alight.mission.cruise import CLIMB_GAIN, cruise
from alight.mission.route import velocity_toward
from alight.mission.search import altitude_drift
from alight.mission.situation import Situation
from alight.mission.states import AIRBORNE

OVER_SPOT = 0.8
SLOW_BELOW, ALWAYS_FAST_ABOVE = 2.5, 10.0
DRIFT_MARGIN = 1.3
OVER_PLATFORM = 1.5
"""The least height above the pad on the way to the spot."""
LONGEST_WAY_ROUND, WAY_ROUND_IN_HASTE = 60.0, 12.0
DESCENT, DESCENT_IN_WIND = 0.4, 0.3
"""A leaning vehicle meets the ground with two feet, and bounces. Any slower, and it drags them along."""
WINDY_LEAN = 1.5
DESCENT_UNDER_WAY = 0.6
CREEP, SKIDDING = 0.15, 0.4
"""m/s. Where the feet may touch, it moves no faster than the first, and stops sinking at the second."""
BOUNCE_TIME = 0.2
FALLING, FALLING_SHARE = 0.7, 0.7
"""In m/s, or as a share of the fastest descent if that is less."""


def descend(now: Situation) -> Setpoint:
    """To the spot, above the platform's height, and then down."""
    speed = now.avoidance.speed_to_spot if now.avoidance else now.settings.search.speed
    slow_below, share = _ground_may_be_from(now), _share_off_spot(now)
    climb_rate = -(DESCENT_IN_WIND if _windy(now) else DESCENT) - max(0.0, now.altitude - slow_below)
    if share:
        floor = max(
            min(slow_below, now.plan.altitude), SLOW_BELOW, now.settings.search.pad_height + OVER_PLATFORM
        )
        climb_rate = max(climb_rate, CLIMB_GAIN * (share * floor - now.altitude))
    if now.altitude < slow_below:
        speed = speed if share else min(speed, CREEP)
        if abs(horizontal(now.vehicle.velocity)) > SKIDDING and not _out_of_time(now):
            climb_rate = max(climb_rate, 0.0)
    setpoint = cruise(now, velocity_toward(now.site.spot - now.position, speed), now.altitude)
    return replace(setpoint, climb_rate=climb_rate, yaw_rate=0.0)


def ready_for_own_landing(now: Situation) -> bool:
    return now.capabilities.lands_itself and not _share_off_spot(now) and now.altitude < SLOW_BELOW / 2


def gale_forbids(now: Situation) -> bool:
    return retreat.waits_out_gale(now) and now.altitude > SLOW_BELOW / 2


def landed(now: Situation) -> bool:
    return now.telemetry.landed


def felt(now: Situation) -> bool:
    """A land detector takes a second or two, in which pushing against friction could roll it over."""
    descending = now.in_mode_for > DESCENT_UNDER_WAY and not now.capabilities.lands_itself
    return descending and not _share_off_spot(now) and (now.contact.jolted or now.ground.stalled)


def needs_forced_stop(now: Situation) -> bool:
    """In a wind that would drag the idling vehicle along while its land detector makes up its mind."""
    plausible = now.altitude < SLOW_BELOW and safety.telemetry_flowing(now)
    return _windy(now) and plausible and now.ground.certain(now.time - now.in_mode_for)


def still_falling(now: Situation) -> bool:
    falling = min(FALLING, FALLING_SHARE * now.capabilities.max_descent)
    return not now.on_pad and now.in_mode_for > BOUNCE_TIME and now.vehicle.velocity[2] < -falling


def _ground_may_be_from(now: Situation) -> float:
    """The longer the flight, the further the altitude may have drifted."""
    drift = altitude_drift(now.time_spent[AIRBORNE])
    return clip(1.0 + drift * DRIFT_MARGIN, SLOW_BELOW, ALWAYS_FAST_ABOVE)


def _windy(now: Situation) -> bool:
    return abs(now.loop.disturbance.lean) > WINDY_LEAN


def _out_of_time(now: Situation) -> bool:
    return now.in_mode_for > (WAY_ROUND_IN_HASTE if retreat.must_land_now(now) else LONGEST_WAY_ROUND)


def _share_off_spot(now: Situation) -> float:
    """From 0 where it may come down, to 1 where it keeps its height."""
    if _out_of_time(now):
        return 0.0
    return 1.0 if now.site.over_platform else clip(abs(now.site.spot - now.position) - OVER_SPOT, 0.0, 1.0)
