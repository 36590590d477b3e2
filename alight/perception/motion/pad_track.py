"""The pad's motion: across the ground, in heave and in yaw.

A platform turns its velocity as it turns its deck. The pad's yaw shows a turn long before its position does,
so the yaw rate steers the horizontal filter.
"""

import math
from collections.abc import Reversible
from copy import copy
from dataclasses import dataclass

from alight.control.air_force import AirReading
from alight.frames import Quaternion, Vec3, direction, horizontal, spatial, wrap_angle, yaw_of
from alight.messages import PadEstimate
from alight.perception.motion.kinematic_filter import KinematicFilter, Wander
from alight.perception.motion.level_filter import ODOMETRY_WANDER, PUSH, VELOCITY, LevelFilter

HEAVE_CALM, HEAVE_AGILE = Wander(ODOMETRY_WANDER, 0.005), Wander(ODOMETRY_WANDER, 1.0)
SWERVE_CALM, SWERVE_AGILE = 0.002, 30.0
"""How fast the variance of sideways acceleration grows."""
NIMBLE_BELOW = 5.0
"""m/s. Much faster, a slight error in the yaw rate is a hard swerve, so the yaw rate is trusted less."""
LONGEST_MANOEUVRE = 1.0
"""Seconds for which an acceleration is carried forward unseen."""
LONGEST_HEAVE = 0.7
"""A heave comes back, so it is carried forward more briefly."""
PUSH_LASTS = 0.25
GATE_SIGMAS = 4.0
HARDEST_SWERVE, HARDEST_HEAVE = 6.0, 2.0
NOTICING_TIME = 0.06
"""For how long a new acceleration may already have acted without showing in the track."""
DISCORD = 0.015
"""Metres beyond its own noise at which a sighting disagrees with the track."""
DISCORD_MEMORY = 12
USUAL_ROUGHNESS = 5.0
"""The mean square change between surprises, in variances: 2 axes of 2 measurements, and the track's share."""
ROUGHEST = 6.0
"""One measurement counts for at most this many times the roughness so far."""
ROUGHNESS_MEMORY = 12
YOUNG = 4
"""Sightings. Until it has more, a track predicts too poorly to disagree with."""
LARGEST_YAW_SURPRISE = 0.6


@dataclass(frozen=True, slots=True)
class Measurement:
    """The pad in the world at capture time."""

    time: float
    position: Vec3
    world_from_pad: Quaternion
    level_sigma: float
    height_sigma: float
    yaw_sigma: float


class PadTrack:
    def __init__(
        self, first: Measurement, vehicle_velocity: complex, discord: float, readings: Reversible[AirReading]
    ) -> None:
        self._readings = readings
        self.latest = first
        self.count = 1
        self.discord = discord
        self._roughness = 1.0
        """How much noisier than they claim the measurements are, as a ratio of variances."""
        self._surprise = 0j
        self._level = LevelFilter(first.time, horizontal(first.position), first.level_sigma, vehicle_velocity)
        self._level_since = copy(self._level)
        """Carried on past the latest measurement, by the telemetry that has come since."""
        self._heave = KinematicFilter(first.position[2], (first.height_sigma, 0.3, 0.2), fade_time=1.0)
        turn_sigma = 1.5 / max(abs(vehicle_velocity), 3.0)
        self._yaw = KinematicFilter(
            yaw_of(first.world_from_pad), (first.yaw_sigma, turn_sigma, 0.05), fade_time=0.5
        )

    @property
    def velocity(self) -> Vec3:
        return spatial(self._level.state[VELOCITY], self._heave.velocity)

    def consider(self, measurement: Measurement) -> bool:
        """Takes the measurement in, unless no motion that a platform can make leads to it."""
        dt = measurement.time - self.latest.time
        if dt <= 0:
            return False
        expected = self.expected(measurement.time)
        surprise = horizontal(measurement.position) - horizontal(expected.position)
        level = abs(surprise)
        height = abs(measurement.position[2] - expected.position[2])
        yaw = abs(wrap_angle(yaw_of(measurement.world_from_pad) - expected.yaw))
        level_noise = GATE_SIGMAS * measurement.level_sigma
        height_noise = GATE_SIGMAS * measurement.height_sigma
        if self.count > YOUNG:
            jarring = level > level_noise + DISCORD or height > height_noise + DISCORD
            self.discord += (jarring - self.discord) / DISCORD_MEMORY

        unnoticed = dt * (dt / 2 + NOTICING_TIME)
        level_doubt = math.hypot(level_noise, GATE_SIGMAS * expected.position_sigma)
        height_doubt = math.hypot(height_noise, GATE_SIGMAS * self._heave.sigmas(dt)[0])
        fits = (
            level < level_doubt + HARDEST_SWERVE * unnoticed
            and height < height_doubt + HARDEST_HEAVE * unnoticed
            and yaw < GATE_SIGMAS * measurement.yaw_sigma + LARGEST_YAW_SURPRISE + dt
        )
        if fits:
            self._update(measurement)
            self._note_roughness(surprise / measurement.level_sigma)
        return fits

    def _note_roughness(self, surprise: complex) -> None:
        """A manoeuvre surprises the track in the same way each time, and noise never does."""
        if self.count > YOUNG:
            roughness = min(abs(surprise - self._surprise) ** 2 / USUAL_ROUGHNESS, ROUGHEST * self._roughness)
            self._roughness += (roughness - self._roughness) / ROUGHNESS_MEMORY
        self._surprise = surprise

    def _update(self, measurement: Measurement) -> None:
        dt = measurement.time - self.latest.time
        yaw_before = self._yaw.position
        speed = max(abs(self._level.state[VELOCITY]), 1.5)
        calm = SWERVE_CALM / speed**2
        agile = SWERVE_AGILE / speed**2 / (1 + (speed / NIMBLE_BELOW) ** 4)
        self._yaw.update(
            dt,
            yaw_before + wrap_angle(yaw_of(measurement.world_from_pad) - yaw_before),
            measurement.yaw_sigma**2,
            Wander(calm, calm),
            Wander(calm + agile, calm + agile),
        )
        self._level.update(
            measurement.time,
            horizontal(measurement.position),
            measurement.level_sigma**2 * max(1.0, self._roughness),
            self._readings,
            self._yaw.velocity,
        )
        self._level_since = copy(self._level)
        self._heave.update(dt, measurement.position[2], measurement.height_sigma**2, HEAVE_CALM, HEAVE_AGILE)
        self.latest = measurement
        self.count += 1

    def expected(self, time: float) -> PadEstimate:
        """At the capture of a frame that is yet to come."""
        return self._extrapolate(self._level, time, 0.0)

    def estimate(self, time: float, unseen_for: float) -> PadEstimate:
        self._level_since.follow(self._readings, self.latest.time + LONGEST_MANOEUVRE, self._yaw.velocity)
        return self._extrapolate(self._level_since, time, unseen_for)

    def push(self, time: float) -> complex | None:
        level = self._level_since
        return level.state[PUSH] if time - level.time < PUSH_LASTS and self._readings else None

    def _extrapolate(self, level: LevelFilter, time: float, unseen_for: float) -> PadEstimate:
        heave, turn_rate = self._heave, self._yaw.velocity
        position, velocity, acceleration, _ = level.state
        ahead, age = time - level.time, time - self.latest.time
        pushed = ahead - max(0.0, age - LONGEST_MANOEUVRE)
        pushed_travel = pushed * (ahead - pushed / 2)
        half_angle = turn_rate * ahead / 2
        chord = direction(half_angle) * (math.sin(half_angle) / half_angle if half_angle else 1.0)
        turn = direction(2 * half_angle)
        position += (velocity * ahead + acceleration * pushed_travel) * chord
        velocity = (velocity + acceleration * pushed) * turn
        acceleration = 1j * turn_rate * velocity + (acceleration * turn if ahead == pushed else 0)
        lifted = min(age, LONGEST_HEAVE)
        rising = heave.velocity + heave.acceleration * lifted / 2
        position_sigma, velocity_sigma = self._level.sigmas(age)
        return PadEstimate(
            position=spatial(position, heave.position + rising * lifted),
            velocity=spatial(
                velocity, heave.velocity + heave.acceleration * lifted if age == lifted else 0.0
            ),
            acceleration=spatial(acceleration, heave.acceleration if age == lifted else 0.0),
            yaw=wrap_angle(self._yaw.position + turn_rate * age),
            turn_rate=turn_rate,
            position_sigma=position_sigma,
            velocity_sigma=velocity_sigma,
            unseen_for=unseen_for,
            discord=self.discord,
            manoeuvring=level.agility,
        )
