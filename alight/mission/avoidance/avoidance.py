"""Joins the range finders to the mission: every setpoint passes through here on its way out."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from alight.frames import along, direction, horizontal
from alight.messages import Observation, Setpoint
from alight.mission.avoidance.detour import Detour
from alight.mission.avoidance.gaze import Gaze
from alight.mission.avoidance.governor import Governor, bearing_of, restrained
from alight.mission.search import altitude_drift
from alight.mission.states import (
    AIRBORNE,
    AVOID,
    FINAL,
    LAND,
    LAND_HERE,
    PREFLIGHT,
    TAKEOFF,
    TOUCHDOWN,
    TRACK,
    within,
)
from alight.perception.ranging.surroundings import Surroundings

if TYPE_CHECKING:
    from alight.mission.situation import Situation

UNBRAKED = (PREFLIGHT, FINAL, TOUCHDOWN)
"""On the ground, and in the last moment before contact, braking could only tip the vehicle over."""
CREEP = 0.4
"""Slower than this the vehicle only keeps its place, and need not look first."""
BLIND_SPEED = 0.35
TURN_FROM_HEIGHT = 0.4
SETTLES_BELOW, SETTLES_WITHIN = 1.2, 0.4
BLIND_AFTER = 3.0
LATELY = 0.3


class Avoidance:
    def __init__(self, now: "Situation") -> None:
        self._now = now
        self.surroundings = Surroundings(now.settings, now.capabilities.telemetry_period)
        self.governor = Governor(now.settings, now.capabilities, self.surroundings)
        self._gaze = Gaze(self.surroundings, self.governor.berth)
        self.detour = Detour(now, self.surroundings, self.governor, self._gaze)
        self.stuck = False
        """A landing away from the pad cannot reach its spot, and must go down as near as is clear."""
        self._hindered_at = -math.inf

    @property
    def lately_hindered(self) -> bool:
        return self._now.time - self._hindered_at < LATELY

    @property
    def stale_for(self) -> list[float]:
        """Seconds of flight, for each range finder."""
        flown = self._now.time_spent[AIRBORNE]
        return [min(self.surroundings.silence(beam), flown) for beam in self.surroundings.beams]

    @property
    def blind(self) -> bool:
        """Whether every level beam has failed."""
        beams = zip(self.surroundings.beams, self.stale_for, strict=True)
        return self._gaze.fitted and all(stale > BLIND_AFTER for beam, stale in beams if beam.way == "level")

    @property
    def speed_to_spot(self) -> float:
        return BLIND_SPEED if self.stuck else self._now.settings.search.speed

    def may_creep_to(self, point: complex) -> bool:
        """Whether the way there leads neither along a stale beam nor into anything that was seen."""
        now, surroundings = self._now, self.surroundings
        way, nose = point - now.position, direction(now.vehicle.heading)
        stale = (
            beam for beam in surroundings.beams if beam.way == "level" and surroundings.silence(beam) > 0
        )
        if not way or any(along(way, bearing_of(beam) * nose) > 0 for beam in stale):
            return False
        return surroundings.memory.room(now.position, way / abs(way), self.governor.berth)[0] > abs(way)

    def sense(self, observation: Observation) -> None:
        now = self._now
        self.surroundings.update(observation, now.pad)
        self._gaze.update(now.vehicle.heading, now.setpoint.yaw_rate, now.dt)

    def limit(self, setpoint: Setpoint) -> Setpoint:
        now, governor = self._now, self.governor
        course, now.course = now.course, None
        if now.mode in UNBRAKED or self._settling or (now.telemetry.landed and now.mode != TAKEOFF):
            governor.blocked = None
            return setpoint
        if self._gaze.fitted:
            setpoint = self._look_where_going(setpoint, course)
        must_land, asked_speed = now.mode == LAND_HERE, abs(setpoint.velocity)
        setpoint = governor.limit_level(setpoint, course, now.vehicle, now.dt, within(now.mode, TRACK, LAND))
        driven_back = abs(setpoint.velocity) > asked_speed + CREEP
        self.stuck = must_land and (self.stuck or self.blind or driven_back or governor.blocked is not None)
        setpoint = governor.limit_climb(setpoint, now.vehicle, now.dt, must_land)
        if governor.hindered:
            self._hindered_at = now.time
        return setpoint

    @property
    def _settling(self) -> bool:
        """About to meet the ground where it is. Backing away would have it land on the move."""
        now = self._now
        low = now.altitude < SETTLES_BELOW + altitude_drift(now.time_spent[AIRBORNE])
        over_spot = abs(now.site.spot - now.position) < SETTLES_WITHIN
        return self.stuck and now.mode == LAND_HERE and low and over_spot

    def _look_where_going(self, setpoint: Setpoint, course: complex | None) -> Setpoint:
        now, gaze = self._now, self._gaze
        if bearing := self._fixed_gaze():
            return replace(setpoint, yaw_rate=gaze.hold(bearing))
        if course is None or abs(course) < CREEP:
            return setpoint
        beam = gaze.nearest(course)
        fastest = min(abs(course), self.governor.speed_within(self.surroundings.sight[beam])) if beam else 0.0
        fastest = min(fastest, gaze.speed_in_bend(course)) * gaze.share_in_view(course)
        if fastest < abs(course):
            setpoint = restrained(setpoint, course / abs(course), fastest)
        return replace(setpoint, yaw_rate=gaze.sweep(course, now.time))

    def _fixed_gaze(self) -> complex | None:
        now = self._now
        if within(now.mode, AVOID):
            return self.detour.gaze
        if now.mode == TAKEOFF and now.altitude > TURN_FROM_HEIGHT and not now.settings.script:
            return next((point for point in now.plan.points if abs(point) > self.governor.berth), None)
        # Until the video's delay is settled the mode wags the nose, and an aligned landing needs it too.
        if within(now.mode, TRACK, LAND) and now.pad and now.estimator.delay_settled:
            aligning = now.settings.landing.align_heading and within(now.mode, LAND)
            motion = horizontal(now.pad.velocity) + now.offset / max(now.height, 1.0)
            return motion if abs(motion) > CREEP and not aligning else None
        return None
