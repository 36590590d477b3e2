"""The fence and the ceiling, which no setpoint passes through."""

import math

from alight.configs.settings import SafetySettings
from alight.frames import along, horizontal, shorten
from alight.messages import PadEstimate, Setpoint, VehicleState
from alight.mission.route import stopping_speed

MARGIN = 0.4
FASTEST_RETURN = 2.0
LANDING_TIME = 1.0
"""Seconds for which a pad must stay clear of the fence's braking for the vehicle to stay with it."""


class Fence:
    def __init__(self, safety: SafetySettings, vehicle_ceiling: float | None) -> None:
        self._radius = safety.fence_radius - MARGIN
        self._ceiling = min(safety.ceiling, vehicle_ceiling or math.inf) - MARGIN / 2

    def limit(self, setpoint: Setpoint, vehicle: VehicleState) -> Setpoint:
        position = horizontal(vehicle.position)
        velocity = self._allowed(position, setpoint.velocity)
        climb_rate = min(setpoint.climb_rate, stopping_speed(self._ceiling - vehicle.position[2]))
        if velocity == setpoint.velocity and climb_rate == setpoint.climb_rate:
            return setpoint
        acceleration = setpoint.acceleration if velocity == setpoint.velocity else 0j
        return Setpoint(velocity, acceleration, climb_rate, setpoint.yaw_rate)

    def admits(self, pad: PadEstimate) -> bool:
        velocity = horizontal(pad.velocity)
        soon = horizontal(pad.position) + velocity * LANDING_TIME
        return abs(horizontal(pad.position)) < self._radius and self._allowed(soon, velocity) == velocity

    def inside(self, point: complex) -> complex:
        return shorten(point, self._radius - MARGIN)

    def _allowed(self, position: complex, velocity: complex) -> complex:
        beyond = abs(position) - self._radius
        if beyond >= 0:
            outward = position / abs(position)
            back = min(FASTEST_RETURN, beyond + 0.1)
            return velocity if along(velocity, outward) <= -back else -back * outward
        if not velocity:
            return velocity
        toward = along(position, velocity / abs(velocity))
        room = math.sqrt(toward**2 + self._radius**2 - abs(position) ** 2) - toward
        return shorten(velocity, stopping_speed(room))
