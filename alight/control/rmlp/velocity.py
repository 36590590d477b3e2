"""Tunes the velocity loop by flying the loop itself, observer and all, on the emulator."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from alight.configs.gains import Gains, PidGains
from alight.configs.settings import Settings
from alight.control.response import asked_acceleration
from alight.control.rmlp.attitude import OVERSHOOT_PRICE
from alight.control.rmlp.emulator import Array
from alight.control.rmlp.gain_network import rounded_gains
from alight.control.rmlp.margin import Tuned, tune_with_margin
from alight.control.rmlp.model import Model
from alight.control.slots import Regime
from alight.control.tuning import position_gain
from alight.control.velocity_loop import VelocityLoop
from alight.frames import GRAVITY, ZERO, from_rotation_vector, spatial
from alight.messages import Capabilities, Setpoint, Telemetry

DURATION_IN_LAGS = 25
STEP_ACCELERATION = 3.0
"""The eastward step is this acceleration times the lag squared, which suits quick and slow vehicles."""
GUST = 1.5j
"""m/s², northward, from the start."""
VELOCITY_NOISE = 0.01
EFFORT_PRICE = 0.5
HIGH_ABOVE_GROUND = 10.0
EVALUATIONS = 40
MAX_DERIVATIVE_GAIN = 0.5


@dataclass(frozen=True, slots=True)
class Bench:
    """A position step on one axis and a gust on the other, under the guidance's position loop."""

    model: Model
    settings: Settings
    capabilities: Capabilities
    telemetry_age: float
    lag: float
    """From a command to its effect showing in telemetry."""

    def cost(self, gains: PidGains, extra_delay: float = 0.0) -> float:
        step = STEP_ACCELERATION * self.lag**2
        errors, efforts = self._fly(gains, step, extra_delay)
        errors, efforts = errors / step, efforts / STEP_ACCELERATION
        overshoot = np.minimum(errors.real, 0)
        penalty = abs(errors) ** 2 + OVERSHOOT_PRICE * overshoot**2 + EFFORT_PRICE * abs(efforts) ** 2
        return float(penalty.sum()) * self.model.dt / self.lag

    def without_observer(self) -> "Bench":
        control = self.settings.control.model_copy(update={"observer": "none"})
        return replace(self, settings=self.settings.model_copy(update={"control": control}))

    def _fly(self, gains: PidGains, target: float, extra_delay: float) -> tuple[Array, Array]:
        control = self.settings.control.model_copy(
            update={"gains": Gains(velocity=gains), "adaptation": "none"}
        )
        settings, dt = self.settings.model_copy(update={"control": control}), self.model.dt
        loop, stiffness = (
            VelocityLoop(settings, self.capabilities),
            position_gain(settings, self.capabilities),
        )
        # The gains have to be steady before the loop has found out about any extra delay.
        loop.response.fit.learning = False
        plant = self.model.plant(2, extra_delay)
        steps = round(DURATION_IN_LAGS * self.lag / dt)
        noises = np.random.default_rng(0).normal(0, VELOCITY_NOISE, (steps, 2))
        position = velocity = thrust = 0j
        in_transit: deque[Telemetry] = deque(maxlen=round(self.telemetry_age / dt) + 1)
        trace = []
        for k, noise in enumerate((noises @ (1, 1j)).tolist()):
            in_transit.append(_telemetry(k * dt, position, velocity + noise, thrust))
            sample = in_transit[0]
            if len(in_transit) == in_transit.maxlen:
                loop.disturbance.update(sample, Regime(sample.velocity, HIGH_ABOVE_GROUND, ZERO), True, False)
            command = loop.command(Setpoint(stiffness * (target - position)), sample, k * dt, dt, calm=0.0)
            loop.record(command, sample, k * dt, dt)
            asked = asked_acceleration(command, velocity + noise, self.capabilities)
            thrust = complex(*plant(np.array([asked.real, asked.imag])))
            velocity += (thrust + GUST) * dt
            position += velocity * dt
            trace.append((target - position, asked + GUST))
        errors, efforts = np.array(trace).T
        return errors, efforts


def _telemetry(time: float, position: complex, velocity: complex, thrust: complex) -> Telemetry:
    axis = 1j * thrust * (math.atan2(abs(thrust), GRAVITY) / abs(thrust) if thrust else 0.0)
    return Telemetry(time, spatial(position), spatial(velocity), from_rotation_vector(spatial(axis)))


def tune_velocity(bench: Bench) -> Tuned:
    """The loop integrates only when it has no observer, so the integral gain is tuned last, without one."""

    def gains_of(shape: Array) -> PidGains:
        """The same `shape` gives the same response on any vehicle, in time counted in its lags."""
        p = math.exp(shape[0]) / bench.lag
        return PidGains(p=p, i=p / bench.lag * math.exp(shape[2]), d=shape[1])

    def descend(on: Bench, shape: Array, free: slice, extra_delay: float) -> Array:
        def cost(trial: Array) -> float:
            shape[free] = trial
            return math.log(on.cost(gains_of(shape)) + on.cost(gains_of(shape), extra_delay))

        bounds = [(-3.0, 1.0), (0.0, MAX_DERIVATIVE_GAIN), (-4.0, 0.0)][free]
        options = {"maxfun": EVALUATIONS, "eps": 1e-4, "ftol": 1e-3}
        shape[free] = minimize(cost, shape[free].copy(), bounds=bounds, options=options).x
        return shape

    def tune(extra_delay: float) -> PidGains:
        shape = descend(bench, np.array([-0.7, 0.1, -1.5]), slice(0, 2), extra_delay)
        gains = gains_of(descend(bench.without_observer(), shape, slice(2, 3), extra_delay))
        return rounded_gains(gains.p, gains.i, gains.d)

    return tune_with_margin(tune, bench.cost, bench.lag)


def ziegler_nichols(bench: Bench) -> PidGains:
    """The classic rule, from the gain and period at which a bare proportional loop would just oscillate."""
    model, nudge = bench.model, bench.model.scale / 10
    plant, times = model.plant(), np.arange(0.0, DURATION_IN_LAGS * bench.lag, model.dt)
    impulse = np.array([plant(np.array([nudge * (time == 0)]))[0] for time in times]) / nudge
    frequencies = np.geomspace(0.1, 20, 2000) / bench.lag
    response = np.exp(-1j * np.outer(frequencies, times + bench.telemetry_age)) @ impulse / (1j * frequencies)
    crossover = np.argmax(np.unwrap(np.angle(response)) <= -math.pi)
    ultimate_gain, period = 1 / abs(response[crossover]), math.tau / frequencies[crossover]
    return rounded_gains(0.6 * ultimate_gain, 1.2 * ultimate_gain / period, 0.075 * ultimate_gain * period)
