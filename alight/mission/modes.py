"""How the vehicle flies in each state. Each mode alone decides yaw while it lasts."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from alight.frames import clip, direction, horizontal, shorten
from alight.messages import Request, Setpoint, Sticks
from alight.mission import landing, retreat, rules, safety, touchdown
from alight.mission.pursuit import Pursuit
from alight.mission.route import BRAKING, Route, velocity_toward
from alight.mission.situation import Situation
from alight.mission.states import (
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
    RETURN,
    SIDESTEP,
    TAKEOFF,
    TOUCHDOWN,
)

CLIMB_GAIN = 1.5
TAKEOFF_RATE = 2.5
CRUISE_ACCELERATION = 3.7
EASING_TIME = 0.25
LONGEST_LEASH = 0.3
STICKS_OVER_DECK, STICKS_OVER_GROUND = 0.5, 1.2
"""The least heights on the sticks. The one over the ground leaves room for the altitude to drift."""
GROUND_DESCENT = 0.4
SLOW_DESCENT_BELOW = 2.5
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
        self._anchor = self._wanted_spot = 0j
        self._return_altitude = 0.0
        self._behaviours: dict[str, Callable[[], Intent | None]] = {
            PREFLIGHT: self._preflight,
            TAKEOFF: self._take_off,
            EXPLORE: self._explore,
            APPROACH: lambda: self._track(pursuit.approach_height),
            FOLLOW: lambda: self._track(now.follow_height),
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
            self._wanted_spot = retreat.rally_point(now)
            self._return_altitude = max(now.altitude, now.plan.altitude)
        elif state == LAND_HERE:
            self._wanted_spot = now.fence.inside(self._anchor)
        elif state == BRAKE and now.avoidance:
            now.avoidance.detour.begin()
        elif state == SIDESTEP and now.avoidance:
            now.avoidance.detour.go_round()
        if state != TOUCHDOWN:
            now.on_pad = state == FINAL

    def _preflight(self) -> Intent | None:
        now = self.now
        if rules.started(now):
            now.time_spent["engaging"] += now.dt
        if not rules.ready_to_engage(now):
            return None
        if not (safety.aborted(now) or safety.battery_low(now)):
            now.engaged_at = now.time
        return Intent(Setpoint(acceleration=None), Request.ENGAGE)

    def _take_off(self) -> Intent:
        setpoint = self._go_to(self._anchor, self.now.plan.altitude + 0.5)
        return Intent(replace(setpoint, yaw_rate=0.0))

    def _explore(self) -> Intent:
        now = self.now
        if not landing.clear_of_deck(now):
            return Intent(self._pursuit.climb_clear())
        if now.route.finished and now.plan.repeats:
            now.route = Route(now.position, now.plan.points, now.settings.search.speed)
        return Intent(self._cruise(now.route.velocity(now.position), now.plan.altitude))

    def _avoid(self) -> Intent:
        assert self.now.avoidance
        return Intent(self._cruise(*self.now.avoidance.detour.steer()))

    def _manual(self) -> Intent:
        now = self.now
        sticks = now.sticks or Sticks()
        velocity = complex(sticks.forward, sticks.left) * direction(now.vehicle.heading)
        lowest = STICKS_OVER_DECK if now.over_deck else STICKS_OVER_GROUND
        climb_rate = max(sticks.climb_rate, CLIMB_GAIN * (lowest - now.clearance))
        return Intent(Setpoint(velocity, 0j, climb_rate, sticks.yaw_rate))

    def _track(self, height: float) -> Intent:
        return Intent(self._pursuit.track(height)) if self.now.pad else self._hold()

    def _touch_down(self) -> Intent | None:
        now = self.now
        if safety.telemetry_stale(now):
            return None
        over_pad = now.on_pad and now.pad is not None
        forced = over_pad and now.settings.touchdown.motor_stop == "forced"
        if over_pad and now.capabilities.lands_itself and not (forced and touchdown.signs_of_contact(now)):
            return Intent(replace(self._pursuit.steer(None), climb_rate=-GROUND_DESCENT), Request.LAND)
        riding = Setpoint(horizontal(now.vehicle.velocity), 0j, -PRESSURE)
        return Intent(riding, Request.STOP_MOTORS if forced else Request.DISARM)

    def _hold(self) -> Intent:
        now = self.now
        if not landing.clear_of_deck(now):
            self._anchor = now.position
            return Intent(self._pursuit.climb_clear())
        altitude = now.altitude if now.telemetry.landed else max(now.altitude, now.plan.altitude)
        return Intent(self._go_to(self._anchor, altitude))

    def _return(self) -> Intent:
        now = self.now
        now.landing_spot = retreat.clear_of_platform(now, self._wanted_spot)
        return Intent(self._go_to(now.landing_spot, self._return_altitude))

    def _land_here(self) -> Intent:
        now = self.now
        now.landing_spot = self._wanted_spot = retreat.clear_of_platform(now, self._wanted_spot)
        if now.avoidance and now.avoidance.stuck:
            now.landing_spot = now.position
        setpoint = self._go_to(now.landing_spot, now.altitude)
        off_spot = abs(now.landing_spot - now.position)
        floor = SLOW_DESCENT_BELOW * clip(off_spot - 2 * retreat.ARRIVED, 0.0, 1.0)
        descent = GROUND_DESCENT + max(0.0, now.altitude - SLOW_DESCENT_BELOW)
        climb_rate = max(-descent, CLIMB_GAIN * (floor - now.altitude)) if floor else -descent
        lands_itself = now.capabilities.lands_itself and not floor and now.altitude < SLOW_DESCENT_BELOW / 2
        return Intent(
            replace(setpoint, climb_rate=climb_rate, yaw_rate=0.0), Request.LAND if lands_itself else None
        )

    def _go_to(self, point: complex, altitude: float) -> Setpoint:
        now = self.now
        return self._cruise(velocity_toward(point - now.position, now.settings.search.speed), altitude)

    def _cruise(self, velocity: complex, altitude: float) -> Setpoint:
        now = self.now
        now.course = shorten(velocity, now.max_speed) if now.avoidance else None
        climb_rate = min(TAKEOFF_RATE, CLIMB_GAIN * (altitude - now.altitude))
        yaw_rate = now.view.yaw_rate_for(now.loop.disturbance.lean, now.vehicle.heading)
        # Easing into each change keeps the picture steady enough to find the pad in.
        flown = horizontal(now.vehicle.velocity)
        eased = flown + shorten(now.setpoint.velocity - flown, LONGEST_LEASH)
        acceleration = shorten((velocity - eased) / EASING_TIME, CRUISE_ACCELERATION)
        return Setpoint(eased + acceleration * now.dt, acceleration, climb_rate, yaw_rate)
