"""The errors in a vehicle's estimate of itself."""

import math
from random import Random

from alight.configs.sim import TelemetrySettings
from alight.frames import (
    GRAVITY,
    ZERO,
    Vec3,
    add,
    conjugate,
    from_euler,
    from_rotation_vector,
    multiply,
    rotate,
)
from alight.sim.airframe import Estimate
from alight.sim.body import RigidBody
from alight.sim.noise import GaussMarkov


class Sensors:
    def __init__(self, settings: TelemetrySettings, dt: float, random: Random) -> None:
        self.reset_count = 0
        self._dt = dt
        self._gauss = gauss = random.gauss
        sigma = settings.velocity_error
        self._velocity_error = GaussMarkov((sigma, sigma, sigma), settings.velocity_error_time, dt, random)
        self._drift = ZERO
        self._heading_error = from_euler(0.0, 0.0, gauss(0, math.radians(settings.heading_bias_deg)))
        self._tilt_bias = [gauss(0, math.radians(settings.tilt_bias_deg)) for _ in ("roll", "pitch")]
        self._tilt_noise = math.radians(settings.tilt_noise_deg)
        self._draw_tilt_error()

    def step(self) -> None:
        (x, y, z), (east, north, up), dt = self._drift, self._velocity_error.value, self._dt
        self._drift = (x + east * dt, y + north * dt, z + up * dt)
        self._velocity_error.step()
        self._draw_tilt_error()

    def jump(self, offset: Vec3) -> None:
        """An estimator reset: the estimated position moves by `offset` at once."""
        self._drift = add(self._drift, offset)
        self.reset_count += 1

    def estimate(self, body: RigidBody) -> Estimate:
        return Estimate(
            add(body.position, self._drift),
            add(body.velocity, self._velocity_error.value),
            multiply(self._heading_error, multiply(body.rotation, self._tilt_error)),
            body.rates,
        )

    def _draw_tilt_error(self) -> None:
        (roll, pitch), noise = self._tilt_bias, self._tilt_noise
        self._tilt_error = from_rotation_vector((self._gauss(roll, noise), self._gauss(pitch, noise), 0.0))


class Accelerometer:
    """Each reading is the mean since the one before, so that a jolt shows however seldom it is read."""

    def __init__(self, noise: float, random: Random) -> None:
        self._noise = noise
        self._gauss = random.gauss
        self._time = 0.0
        self._velocity = ZERO
        self._reading: Vec3 = (0.0, 0.0, GRAVITY)

    def read(self, time: float, body: RigidBody) -> Vec3:
        if dt := time - self._time:
            (east, north, up), before = body.velocity, self._velocity
            felt = ((east - before[0]) / dt, (north - before[1]) / dt, (up - before[2]) / dt + GRAVITY)
            x, y, z = rotate(conjugate(body.rotation), felt)
            gauss, noise = self._gauss, self._noise
            self._reading = (gauss(x, noise), gauss(y, noise), gauss(z, noise))
            self._time, self._velocity = time, body.velocity
        return self._reading
