"""The simulated quadrotor on a stand that lets it turn about one axis."""

import math
from random import Random

import numpy as np

from alight.configs.mission import Mission
from alight.control.rmlp.emulator import Array
from alight.control.rmlp.model import Model, identify
from alight.frames import IDENTITY, ZERO, Vec3, dot, scale
from alight.sim.airframe import Build
from alight.sim.quadrotor import Quadrotor

AXES: dict[str, Vec3] = {"roll": (1.0, 0.0, 0.0), "pitch": (0.0, 1.0, 0.0), "yaw": (0.0, 0.0, 1.0)}
EXCITATION = {"roll": 40.0, "pitch": 40.0, "yaw": 7.0}
"""rad/s². Rotors give far less torque in yaw."""
DT = 0.01
SPIN_UP = 0.5
PULSES = 100
LONGEST_PULSE = 12
SENSOR_NOISE = 0.02
"""As a share of the excitation."""
LONGEST_DELAY = 0.04


class Stand:
    """A `Plant` for a batch of one, at the thrust of a hover."""

    def __init__(self, mission: Mission, axis: str) -> None:
        self._axis = AXES[axis]
        self._quadrotor = Quadrotor(mission, Build(mission.sim.mass_scale, 1.0, Random(0)))
        for _ in range(round(SPIN_UP / DT)):
            self(np.zeros(1))

    def __call__(self, asked: Array) -> Array:
        body = self._quadrotor.body
        body.position, body.velocity, body.rotation, body.rates = ZERO, ZERO, IDENTITY, ZERO
        self._quadrotor.drive(1.0, scale(self._axis, float(asked[0])))
        self._quadrotor.advance(DT, ZERO, math.inf)
        return np.array([dot(body.rates, self._axis) / DT])


def identify_on_stand(mission: Mission, axis: str) -> Model:
    rng, stand = np.random.default_rng(list(AXES).index(axis)), Stand(mission, axis)
    asked = EXCITATION[axis] * np.repeat(rng.uniform(-1, 1, PULSES), rng.integers(2, LONGEST_PULSE, PULSES))
    given = np.concatenate([stand(command) for command in asked[:, None]])
    return identify([(asked, rng.normal(given, SENSOR_NOISE * EXCITATION[axis]))], DT, LONGEST_DELAY)
