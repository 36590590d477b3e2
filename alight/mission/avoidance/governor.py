"""Takes out of a setpoint whatever would close too fast on an obstacle, or on space that is not seen."""

import math
from collections import defaultdict
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from alight.configs.settings import Settings
from alight.control.braking.brake import Approach, Brake, find_brake, speed_to_stop_within
from alight.control.tuning import response_lag
from alight.frames import GRAVITY, along, clip, direction, horizontal
from alight.messages import Capabilities, Setpoint, VehicleState
from alight.perception.ranging.beam import Beam
from alight.perception.ranging.surroundings import Surroundings

SLACK = 0.25
"""Metres beside the clearance, for the error in where a mark lies."""
SURE_DECELERATION, SURE_SHARE_OF_TILT = 3.0, 0.6
SURE_VERTICAL_DECELERATION = 2.0
NOTICING_TIME = 0.15
EASING_TIME = 0.25
STOPPED = 0.3
SAME_WAY = math.cos(math.radians(10))
HINDRANCE = 0.1
LANDING_DESCENT = 0.5


class Watch(Enum):
    """The level directions that have a brake of their own, beside each beam's."""

    COURSE = auto()
    MOMENTUM = auto()
    THREAT = auto()


class Governor:
    def __init__(self, settings: Settings, capabilities: Capabilities, surroundings: Surroundings) -> None:
        self.berth = settings.vehicle.radius + settings.braking.clearance + SLACK
        """The radius that is kept clear around the body's origin."""
        self.blocked: complex | None = None
        """The bearing on which an obstacle has brought the vehicle to a stop."""
        self.hindered = False
        """Whether the last setpoint was held back by an obstacle or a stale range finder."""
        self._settings = settings
        self._width = self.berth
        self._surroundings = surroundings
        brake = partial(find_brake(settings.braking.controller), settings, capabilities)
        self._level: dict[Watch | Beam, Brake] = defaultdict(partial(brake, "level"))
        self._vertical = {"up": brake("up"), "down": brake("down")}
        self._deceleration = min(
            SURE_DECELERATION, SURE_SHARE_OF_TILT * GRAVITY * math.tan(capabilities.max_tilt)
        )
        self._delay = response_lag(capabilities) + NOTICING_TIME
        self._climb_delay = capabilities.command_delay + capabilities.climb_lag + NOTICING_TIME

    def speed_within(self, sight: float) -> float:
        """The fastest level flight that could stop for something just beyond `sight`."""
        return speed_to_stop_within(sight - self.berth, self._deceleration, self._delay)

    def limit_level(
        self, setpoint: Setpoint, course: complex | None, vehicle: VehicleState, dt: float, over_pad: bool
    ) -> Setpoint:
        """`course` is the velocity that a cruise is easing toward, with a beam turned to look that way."""
        self.blocked, self.hindered = None, False
        surroundings, nose = self._surroundings, direction(vehicle.heading)
        position = horizontal(vehicle.position)
        nearest = min(
            (point - position for point, _ in surroundings.memory.points), key=abs, default=math.inf
        )
        # A pilot who has stopped just inside the berth of a wall must still be able to slide along it.
        sliding = clip(abs(nearest) - SLACK / 2, self.berth - SLACK, self.berth)
        self._width = sliding if course is None else self.berth
        for beam in surroundings.beams:
            if beam.way != "level":
                continue
            bearing = bearing_of(beam) * nose
            if surroundings.silence(beam) > 0:
                setpoint = self._hold_back(setpoint, bearing, 0.0)
            elif course is None:
                # The ground ends the view of a vehicle low over the pad, but the platform is driving there.
                sight = beam.finder.max if over_pad else surroundings.sight[beam]
                setpoint = restrained(setpoint, bearing, self.speed_within(sight))
                setpoint = self._brake(beam, setpoint, bearing, setpoint.velocity, vehicle, dt)
        if not surroundings.memory.points:
            return setpoint
        if threat := self._threat(nearest):
            setpoint = self._brake(Watch.THREAT, setpoint, threat, setpoint.velocity, vehicle, dt)
        wanted, flown = course or setpoint.velocity, horizontal(vehicle.velocity)
        if abs(flown) > STOPPED and along(wanted, flown / abs(flown)) <= SAME_WAY * abs(wanted):
            setpoint = self._brake(Watch.MOMENTUM, setpoint, flown / abs(flown), flown, vehicle, dt)
        if wanted:
            setpoint = self._brake(Watch.COURSE, setpoint, wanted / abs(wanted), wanted, vehicle, dt)
        return setpoint

    def limit_climb(self, setpoint: Setpoint, vehicle: VehicleState, dt: float, must_land: bool) -> Setpoint:
        climb_rate = setpoint.climb_rate
        for way, sign in (("down", -1), ("up", 1)):
            beams = [beam for beam in self._surroundings.beams if beam.way == way]
            if not beams:
                continue
            approach = Approach(
                self.vertical_gap(way, vehicle), sign * vehicle.velocity[2], sign * climb_rate, dt
            )
            reach = min(beam.finder.max for beam in beams) - self.berth
            limit = min(
                self._vertical[way].limit(approach),
                speed_to_stop_within(reach, SURE_VERTICAL_DECELERATION, self._climb_delay),
                0.0 if any(self._surroundings.silence(beam) > 0 for beam in beams) else math.inf,
            )
            if must_land and way == "down":
                limit = max(limit, LANDING_DESCENT)
            self.hindered |= limit < min(sign * climb_rate - HINDRANCE, STOPPED)
            climb_rate = sign * min(sign * climb_rate, limit)
        return setpoint if climb_rate == setpoint.climb_rate else replace(setpoint, climb_rate=climb_rate)

    def vertical_gap(self, way: str, vehicle: VehicleState) -> float:
        surface, altitude = self._surroundings.surfaces[way], vehicle.position[2]
        heights = surface.heights(horizontal(vehicle.position), self.berth, vehicle.time)
        gap = (
            min(heights, default=math.inf) - altitude
            if way == "up"
            else altitude - max(heights, default=-math.inf)
        )
        return gap - self._settings.vehicle.gear_height

    def _threat(self, nearest: complex) -> complex:
        """The bearing of what is already too near, or else of what is coming on."""
        memory = self._surroundings.memory
        if 0 < abs(nearest) < self.berth:
            return nearest / abs(nearest)
        return -memory.oncoming / abs(memory.oncoming) if memory.oncoming else 0j

    def _brake(
        self,
        watch: Watch | Beam,
        setpoint: Setpoint,
        bearing: complex,
        wanted: complex,
        vehicle: VehicleState,
        dt: float,
    ) -> Setpoint:
        travel, velocity = self._surroundings.memory.room(horizontal(vehicle.position), bearing, self._width)
        gap = travel + self._width - self._settings.vehicle.radius
        oncoming, speed = max(-along(velocity, bearing), 0.0), along(wanted, bearing)
        closing = along(horizontal(vehicle.velocity), bearing) + oncoming
        limit = self._level[watch].limit(Approach(gap, closing, speed + oncoming, dt)) - oncoming
        if limit < min(STOPPED, speed / 2) and speed > STOPPED and watch is not Watch.MOMENTUM:
            self.blocked = bearing
        return self._hold_back(setpoint, bearing, limit)

    def _hold_back(self, setpoint: Setpoint, bearing: complex, limit: float) -> Setpoint:
        self.hindered |= along(setpoint.velocity, bearing) > limit + HINDRANCE
        return restrained(setpoint, bearing, limit)


def bearing_of(beam: Beam) -> complex:
    """Of a level beam, with the nose along 1."""
    return horizontal(beam.axis) / abs(horizontal(beam.axis))


def restrained(setpoint: Setpoint, bearing: complex, limit: float) -> Setpoint:
    """With no more than `limit` of speed along `bearing`, and no feed-forward that would carry it past."""
    spare = limit - along(setpoint.velocity, bearing)
    urge = along(setpoint.acceleration or 0j, bearing) - max(spare, 0.0) / EASING_TIME
    if spare >= 0 and urge <= 0:
        return setpoint
    velocity = setpoint.velocity + min(spare, 0.0) * bearing
    acceleration = (setpoint.acceleration or 0j) - max(urge, 0.0) * bearing
    return Setpoint(velocity, acceleration, setpoint.climb_rate, setpoint.yaw_rate)
