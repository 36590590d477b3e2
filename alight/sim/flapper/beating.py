"""Two simulated wings, each with its own muscles and its own servo."""

import cmath
from collections.abc import Callable

from alight.configs.settings import ControlSettings
from alight.control.immune.network import AdaptiveSwitch, HardSwitch, ImmuneFactor
from alight.control.immune.servo import ServoTuning, WingServo, find_servo
from alight.frames import Vec3
from alight.sim.airframe import Build
from alight.sim.flapper.aerodynamics import Load, left_wing_load
from alight.sim.flapper.design import BEAT_RATE, Stroke, Wings
from alight.sim.flapper.shoulder import Shoulder

PERIOD = 0.0005
WING_INERTIA = 2.75e-7
SHOULDER = Shoulder(lever=0.005, stiffness=0.0134, muscle_limit=15.0)
STRENGTH = (0.8, 1.0)
"""Of real muscles, as a share of `SHOULDER`'s. The servo must assume the most: a higher gain chatters."""
SERVO_BANDWIDTH = 500.0
FACTORS: dict[str, ImmuneFactor] = {"adaptive": AdaptiveSwitch(rate=20.0), "hard": HardSwitch(at=0.05)}


class Wing:
    """J·Ω̈ = G·u + N·k·l₁² + the air's moment. The servo is told of neither the air nor `strength`."""

    def __init__(self, strength: float, drag_scale: float) -> None:
        self.strength = strength
        self.drag_scale = drag_scale
        self.servo: WingServo | None = None
        self.angles = self.rates = self.acceleration = self.error = 0j

    def follow(self, bias: float, reach: complex, phases: list[complex], air: Vec3, turning: Vec3) -> Load:
        """Takes one period for each phase e^(jωt) of the path bias + reach·cos ωt, and sums the load."""
        angles, rates, acceleration, servo = self.angles, self.rates, self.acceleration, self.servo
        path_rate, path_acceleration = -BEAT_RATE * reach, -(BEAT_RATE**2) * reach
        loads = []
        for phase in phases:
            midway = angles + 0.5 * PERIOD * rates
            moment = SHOULDER.spring_moment(midway)
            if servo:
                self.error = angles - bias - reach * phase.real
                feedforward = path_acceleration * phase.real - moment / WING_INERTIA
                wanted = servo.respond(self.error, rates - path_rate * phase.imag, feedforward)
                first, second = SHOULDER.muscle_forces(midway, WING_INERTIA * wanted)
                muscles = SHOULDER.muscle_moment(midway, first, second)
                servo.remember(muscles / WING_INERTIA)
                moment += self.strength * muscles
            midway_rates = rates + 0.5 * PERIOD * acceleration
            air_moment, load = left_wing_load(midway, midway_rates, air, turning, self.drag_scale)
            loads.append(load)
            acceleration = (moment + air_moment) / WING_INERTIA
            angles = midway + 0.5 * PERIOD**2 * acceleration + 0.5 * PERIOD * rates
            rates += PERIOD * acceleration
        self.angles, self.rates, self.acceleration = angles, rates, acceleration
        fx, fy, fz, mx, my, mz = map(sum, zip(*loads, strict=True))
        return fx, fy, fz, mx, my, mz


class BeatingWings(Wings):
    def __init__(self, control: ControlSettings, build: Build) -> None:
        tuning = ServoTuning(PERIOD, SERVO_BANDWIDTH, SERVO_BANDWIDTH, FACTORS[control.immune_factor])
        servo_class = find_servo(control.wing)
        self._new_servo: Callable[[], WingServo] = lambda: servo_class(tuning)
        self.left, self.right = (Wing(build.random.uniform(*STRENGTH), build.drag_scale) for _ in range(2))
        self._shape = Stroke()
        self._periods = 0

    def load(self, airspeed: Vec3, rates: Vec3, dt: float) -> tuple[Vec3, Vec3]:
        if self.stroke is None:
            self.left.servo = self.right.servo = None
        elif self.left.servo is None:
            self.left.servo, self.right.servo = self._new_servo(), self._new_servo()
        self._shape = amplitude, split, bias, twist = self._shape.toward(self.stroke or Stroke(), dt)
        count = max(1, round(dt / PERIOD))
        phases = [cmath.rect(1.0, BEAT_RATE * PERIOD * (self._periods + step)) for step in range(count)]
        self._periods += count

        (u, v, w), (p, q, r) = airspeed, rates
        left = self.left.follow(bias, (amplitude + split) * complex(1, twist), phases, airspeed, rates)
        right = self.right.follow(
            bias, (amplitude - split) * complex(1, -twist), phases, (u, -v, w), (-p, q, -r)
        )
        return (
            ((left[0] + right[0]) / count, (left[1] - right[1]) / count, (left[2] + right[2]) / count),
            ((left[3] - right[3]) / count, (left[4] + right[4]) / count, (left[5] - right[5]) / count),
        )
