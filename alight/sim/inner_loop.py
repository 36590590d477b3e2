"""A velocity loop and a land detector that behave like PX4's, with its default gains and limits."""

import math
from abc import abstractmethod
from dataclasses import dataclass

from alight.configs.gains import PidGains
from alight.configs.mission import Mission
from alight.frames import GRAVITY, Quaternion, clip, direction, from_euler, shorten, wrap_angle, yaw_of
from alight.messages import Capabilities, Command
from alight.sim.airframe import Airframe, Build, Estimate

IDLE_LIFT = 0.24
FULL_LIFT = 2.0
TILT_LIFT_RESERVE = 0.6
"""Climbing has priority over tilting, except for this much."""
TAKEOFF_TILT = math.radians(12)
TAKEOFF_TIME = 1.0
DERIVATIVE_TIME = 1 / (math.tau * 5)
HEADING_LEASH = 0.5


@dataclass(frozen=True, slots=True)
class VelocityGains:
    horizontal: PidGains
    vertical: PidGains


PX4_VELOCITY_GAINS = VelocityGains(PidGains(p=1.8, i=0.4, d=0.2), PidGains(p=4.0, i=2.0, d=0.0))


@dataclass(slots=True)
class Demand:
    """What the velocity loop asks of the attitude loop."""

    world_from_body: Quaternion
    yaw_rate: float
    lift: float
    """Along the body's up axis, as a share of the nominal weight."""


class VelocityController:
    """One flight's worth: a new one is made at each take-off."""

    def __init__(self, gains: VelocityGains, limits: Capabilities, estimate: Estimate) -> None:
        self._gains = gains
        self._limits = limits
        self._heading = yaw_of(estimate.world_from_body)
        self._smooth_velocity = complex(*estimate.velocity[:2])
        self._integral = 0j
        self._climb_integral = 0.0
        self._age = 0.0

    def update(self, command: Command, estimate: Estimate, dt: float) -> Demand:
        limits = self._limits
        self._age += dt
        max_tilt = limits.max_tilt if self._age > TAKEOFF_TIME else min(limits.max_tilt, TAKEOFF_TILT)
        wanted, error = self._horizontal(command, estimate, dt)
        reserve = min(abs(wanted) / GRAVITY, TILT_LIFT_RESERVE)
        upward = self._vertical(command, estimate, math.sqrt(FULL_LIFT**2 - reserve**2), dt)
        max_slope = min(math.tan(max_tilt), math.sqrt(max((FULL_LIFT / upward) ** 2 - 1, 0.0)))
        acceleration = shorten(wanted, GRAVITY * max_slope)
        gains = self._gains.horizontal
        if command.velocity is None:
            self._integral = 0j
        else:
            self._integral += gains.i * (error - 2 / gains.p * (wanted - acceleration)) * dt

        yaw_rate = clip(command.yaw_rate, -limits.max_yaw_rate, limits.max_yaw_rate)
        heading = yaw_of(estimate.world_from_body)
        ahead = wrap_angle(self._heading + yaw_rate * dt - heading)
        self._heading = heading + clip(ahead, -HEADING_LEASH, HEADING_LEASH)
        slope = acceleration * direction(-self._heading) / GRAVITY
        roll = math.atan2(-slope.imag, math.hypot(slope.real, 1.0))
        attitude = from_euler(roll, math.atan(slope.real), self._heading)
        return Demand(attitude, yaw_rate, upward * math.hypot(abs(slope), 1.0))

    def _horizontal(self, command: Command, estimate: Estimate, dt: float) -> tuple[complex, complex]:
        """The acceleration that the loop wants, and its velocity error."""
        velocity = complex(estimate.velocity[0], estimate.velocity[1])
        measured = (velocity - self._smooth_velocity) / (DERIVATIVE_TIME + dt)
        self._smooth_velocity += measured * dt
        feed_forward = 0j if command.acceleration is None else complex(*command.acceleration)
        if command.velocity is None:
            return feed_forward, 0j
        gains = self._gains.horizontal
        error = shorten(complex(*command.velocity), self._limits.max_speed) - velocity
        return feed_forward + gains.p * error + self._integral - gains.d * measured, error

    def _vertical(self, command: Command, estimate: Estimate, most: float, dt: float) -> float:
        """The upward part of the lift."""
        gains, limits = self._gains.vertical, self._limits
        error = clip(command.climb_rate, -limits.max_descent, limits.max_climb) - estimate.velocity[2]
        wanted = 1 + (gains.p * error + self._climb_integral) / GRAVITY
        upward = clip(wanted, IDLE_LIFT, most)
        if (wanted - upward) * error <= 0:
            self._climb_integral += gains.i * error * dt
        return upward


class LandDetector:
    """Ground contact, maybe landed, landed: each stage takes a third of a second, and a lapse undoes it."""

    STAGE_TIME = 1 / 3
    MAX_CLIMB = 0.25
    LEAST_DESCENT_ASKED = 0.275
    CONTACT_LIFT = IDLE_LIFT + 0.6 * (1 - IDLE_LIFT)
    MAX_RATE = math.radians(20)

    def __init__(self, max_speed: float) -> None:
        self._max_speed = max_speed
        self._held_for = 0.0

    @property
    def contact(self) -> bool:
        return self._held_for >= self.STAGE_TIME

    @property
    def landed(self) -> bool:
        return self._held_for >= 3 * self.STAGE_TIME

    def update(self, command: Command, estimate: Estimate, lift: float, dt: float) -> None:
        east, north, up = estimate.velocity
        if (
            lift > self.CONTACT_LIFT
            or command.climb_rate > -self.LEAST_DESCENT_ASKED
            or abs(up) > self.MAX_CLIMB
            or math.hypot(east, north) > self._max_speed
        ):
            self._held_for = 0.0
        elif self.contact and math.hypot(*estimate.rates[:2]) > self.MAX_RATE:
            self._held_for = self.STAGE_TIME
        else:
            self._held_for += dt


class AttitudeAirframe(Airframe):
    """An airframe that can hold an attitude and a lift. The loops above that are supplied here."""

    velocity_gains = PX4_VELOCITY_GAINS

    def __init__(self, mission: Mission, build: Build) -> None:
        super().__init__(mission, build)
        self._in_flight: tuple[VelocityController, LandDetector] | None = None

    @abstractmethod
    def hold(self, demand: Demand | None, estimate: Estimate, dt: float) -> None:
        """Runs the attitude loop. A demand of None means that the motors are off."""

    def steer(self, command: Command | None, estimate: Estimate, dt: float) -> None:
        if command is None:
            self._in_flight = demand = None
        else:
            demand = self._fly(command, estimate, dt) or Demand(estimate.world_from_body, 0.0, IDLE_LIFT)
        self.landed = self._in_flight is None
        self.effort = 0.0 if demand is None else demand.lift
        self.hold(demand, estimate, dt)

    def _fly(self, command: Command, estimate: Estimate, dt: float) -> Demand | None:
        """None while it believes that it is on the ground."""
        if self._in_flight is None:
            if command.climb_rate <= 0:
                return None
            controller = VelocityController(self.velocity_gains, self.capabilities, estimate)
            self._in_flight = controller, LandDetector(self.capabilities.land_detector_speed)
        controller, detector = self._in_flight
        demand = controller.update(command, estimate, dt)
        detector.update(command, estimate, self.effort if detector.contact else demand.lift, dt)
        if detector.landed:
            self._in_flight = None
        return None if detector.contact else demand
