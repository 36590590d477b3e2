"""The flapper's attitude loop, which ends in the shape of the wingbeat."""

import math

from alight.configs.gains import AttitudeGains, PidGains
from alight.frames import ZERO, Vec3, lerp, scale, subtract
from alight.sim.airframe import Estimate
from alight.sim.attitude import AttitudeController
from alight.sim.flapper.averaged import moment_of, stroke_for
from alight.sim.flapper.design import INERTIA, Stroke
from alight.sim.inner_loop import Demand

TILT_GAINS = PidGains(p=500.0, d=38.0)
GAINS = AttitudeGains(roll=TILT_GAINS, pitch=TILT_GAINS, yaw=PidGains(p=100.0, d=20.0))
TRIM_BANDWIDTH = 20.0
SPOOL_TIME = 0.16
"""To reach a hover's lift. A full first stroke would kick the feet along the ground."""


class Steering:
    """Drag acts above the centre of mass: 1 m/s of wind takes a third of all the pitching moment there is.

    That is too much for an integral term, so the moment that the strokes do not explain is observed instead.
    """

    def __init__(self, estimate: Estimate) -> None:
        self._attitude = AttitudeController(GAINS)
        self._rates = estimate.rates
        self._applied = self._unexplained = ZERO
        self._age = 0.0

    def update(self, demand: Demand, estimate: Estimate, dt: float) -> Stroke:
        felt = _moment_for(scale(subtract(estimate.rates, self._rates), 1 / dt))
        share = -math.expm1(-TRIM_BANDWIDTH * dt)
        self._unexplained = lerp(self._unexplained, subtract(felt, self._applied), share)
        wanted = _moment_for(self._attitude.update(demand, estimate, dt))
        self._age += dt
        stroke = stroke_for(min(demand.lift, self._age / SPOOL_TIME), subtract(wanted, self._unexplained))
        self._rates, self._applied = estimate.rates, moment_of(stroke)
        return stroke


def _moment_for(angular_acceleration: Vec3) -> Vec3:
    roll, pitch, yaw = angular_acceleration
    return roll * INERTIA[0], pitch * INERTIA[1], yaw * INERTIA[2]
