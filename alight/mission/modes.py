"""How the vehicle flies in each state. Each mode alone decides yaw while it lasts."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from alight.frames import direction, horizontal
from alight.messages import Request, Setpoint, Sticks
from alight.mission import ground, landing, preflight, retreat, safety, touchdown
from alight.mission.cruise import CLIMB_GAIN, cruise, go_to
from alight.mission.lookout import Lookout
from alight.mission.pursuit import Pursuit
from alight.mission.route import BRAKING, Route
from alight.mission.search import altitude_drift
from alight.mission.situation import Situation
from alight.mission.states import (
    AIRBORNE,
    APPROACH,
    BRAKE,
    DESCEND,
    EXPLORE,
    FINAL,
    FOLLOW,
    GO_AROUND,
    HOLD,
    LAND_HERE,
    MANUAL,
    PREFLIGHT,
    REACQUIRE,
    RETURN,
    SIDESTEP,
    TAKEOFF,
    TOUCHDOWN,
)

STICKS_OVER_DECK, STICKS_OVER_GROUND = 0.5, 1.2
"""The least heights on the sticks. The one over the ground leaves room for the altitude to drift."""
TAKEOFF_OVERSHOOT = 0.5
"""Aiming this much higher keeps the climb brisk to its end."""
PRESSURE = 1.5
"""The descent asked for once down. It takes the weight off the rotors, as a land detector needs to see."""


@dataclass(frozen=True, slots=True)
class Intent:
    setpoint: Setpoint
    request: Request | None = None


class Modes:
    def __init__(self, now: Situation) -> None:
        self.now = now
        self._pursuit = pursuit = Pursuit(now)
        self._anchor = 0j
        self._return_altitude = 0.0
        self._behaviours: dict[str, Callable[[], Intent | None]] = {
            PREFLIGHT: self._preflight,
            TAKEOFF: self._take_off,
            EXPLORE: self._explore,
            REACQUIRE: self._reacquire,
            APPROACH: self._track,
            FOLLOW: self._track,
            DESCEND: lambda: Intent(pursuit.descend()),
            FINAL: lambda: Intent(pursuit.final()),
            GO_AROUND: lambda: Intent(pursuit.climb_clear()),
            BRAKE: self._avoid,
            SIDESTEP: self._avoid,
            MANUAL: self._manual,
            HOLD: self._hold,
            RETURN: self._return,
            LAND_HERE: self._land_here,
            TOUCHDOWN: self._touch_down,
        }

    def fly(self) -> Intent | None:
        """None where nothing is to be sent."""
        behaviour = self._behaviours.get(self.now.mode)
        return behaviour() if behaviour else None

    def enter(self, state: str) -> None:
        now = self.now
        velocity = horizontal(now.vehicle.velocity)
        self._anchor = now.position + velocity * abs(velocity) / (2 * BRAKING)
        if state == APPROACH:
            self._pursuit.begin()
        elif state == RETURN:
            now.site.aim_for(now.site.rally_point)
            self._return_altitude = max(now.altitude, now.plan.altitude)
        elif state == LAND_HERE and not (now.mode == RETURN and retreat.over_landing_spot(now)):
            now.site.aim_for(self._anchor)
        elif state == REACQUIRE:
            now.lookout = Lookout(now)
        elif state == EXPLORE and now.mode == REACQUIRE and not now.plan.repeats:
            now.route.rejoin(now.position)
        elif state == BRAKE and now.avoidance:
            now.avoidance.detour.begin()
        elif state == SIDESTEP and now.avoidance:
            now.avoidance.detour.go_round()
        if state != TOUCHDOWN:
            now.on_pad = state == FINAL

    def _preflight(self) -> Intent | None:
        now = self.now
        if preflight.started(now):
            now.engaging_for += now.dt
        if not preflight.ready_to_engage(now):
            return None
        if not (safety.aborted(now) or safety.battery_low(now)):
            now.engaged_at = now.time
        return Intent(Setpoint(acceleration=None), Request.ENGAGE)

    def _take_off(self) -> Intent:
        setpoint = go_to(self.now, self._anchor, self.now.plan.altitude + TAKEOFF_OVERSHOOT)
        return Intent(replace(setpoint, yaw_rate=0.0))

    def _explore(self) -> Intent:
        now = self.now
        if now.route.finished and now.plan.repeats:
            now.route = Route(now.position, now.plan.points, now.settings.search.speed)
        return self._search(now.route.velocity(now.position))

    def _reacquire(self) -> Intent:
        assert self.now.lookout
        return self._search(self.now.lookout.velocity())

    def _search(self, velocity: complex) -> Intent:
        now = self.now
        if not landing.clear_of_deck(now):
            return Intent(self._pursuit.climb_clear())
        return Intent(cruise(now, velocity, now.plan.altitude_after(now.time_spent[AIRBORNE])))

    def _avoid(self) -> Intent:
        assert self.now.avoidance
        return Intent(cruise(self.now, *self.now.avoidance.detour.steer()))

    def _manual(self) -> Intent:
        now = self.now
        sticks = now.sticks or Sticks()
        velocity = complex(sticks.forward, sticks.left) * direction(now.vehicle.heading)
        lowest = STICKS_OVER_DECK if now.over_deck else STICKS_OVER_GROUND
        climb_rate = max(sticks.climb_rate, CLIMB_GAIN * (lowest - now.clearance))
        return Intent(Setpoint(velocity, 0j, climb_rate, sticks.yaw_rate))

    def _track(self) -> Intent:
        return Intent(self._pursuit.track()) if self.now.pad else self._hold()

    def _touch_down(self) -> Intent | None:
        now = self.now
        if safety.telemetry_stale(now):
            return None
        over_pad = now.on_pad and now.pad is not None
        forced = now.settings.touchdown.motor_stop == "forced" and (over_pad or ground.needs_forced_stop(now))
        if over_pad and now.capabilities.lands_itself and not (forced and touchdown.signs_of_contact(now)):
            return Intent(replace(self._pursuit.steer(None), climb_rate=-ground.DESCENT), Request.LAND)
        riding = Setpoint(horizontal(now.vehicle.velocity), 0j, -PRESSURE)
        if forced:
            return Intent(riding, Request.STOP_MOTORS)
        # A stalled descent alone is too little for a driver that might obey in the air.
        return Intent(riding, Request.DISARM if over_pad or now.telemetry.landed else None)

    def _hold(self) -> Intent:
        now = self.now
        if not landing.clear_of_deck(now):
            self._anchor = now.position
            return Intent(self._pursuit.climb_clear())
        # A wait can last minutes, in which the altitude may drift by more than the search height.
        drift = (
            altitude_drift(now.time_spent[AIRBORNE])
            if now.mode == HOLD and retreat.nowhere_to_land(now)
            else 0.0
        )
        altitude = now.altitude if now.telemetry.landed else max(now.altitude, now.plan.altitude + drift)
        return Intent(go_to(now, self._anchor, altitude))

    def _return(self) -> Intent:
        now = self.now
        now.site.review()
        return Intent(go_to(now, now.site.spot, self._return_altitude))

    def _land_here(self) -> Intent:
        now = self.now
        now.site.review()
        return Intent(ground.descend(now), Request.LAND if ground.ready_for_own_landing(now) else None)
