"""Flying level at a velocity or to a point, gently enough to keep looking for the pad."""

from alight.frames import horizontal, shorten
from alight.messages import Setpoint
from alight.mission.route import velocity_toward
from alight.mission.situation import Situation

CLIMB_GAIN = 1.5
FASTEST_CLIMB = 2.5
CRUISE_ACCELERATION = 3.7
EASING_TIME = 0.25
LONGEST_LEASH = 0.3


def go_to(now: Situation, point: complex, altitude: float) -> Setpoint:
    return cruise(now, velocity_toward(point - now.position, now.settings.search.speed), altitude)


def cruise(now: Situation, velocity: complex, altitude: float) -> Setpoint:
    now.course = shorten(velocity, now.max_speed) if now.avoidance else None
    climb_rate = min(FASTEST_CLIMB, CLIMB_GAIN * (altitude - now.altitude))
    yaw_rate = now.view.yaw_rate_for(now.loop.disturbance.lean, now.vehicle.heading)
    # Easing into each change keeps the picture steady enough to find the pad in.
    flown = horizontal(now.vehicle.velocity)
    eased = flown + shorten(now.setpoint.velocity - flown, LONGEST_LEASH)
    acceleration = shorten((velocity - eased) / EASING_TIME, CRUISE_ACCELERATION)
    return Setpoint(eased + acceleration * now.dt, acceleration, climb_rate, yaw_rate)
