"""The attitude loop of a simulated multirotor."""

import math

from alight.configs.gains import AttitudeGains, PidGains
from alight.frames import Vec3, clip, conjugate, multiply
from alight.sim.airframe import Estimate
from alight.sim.inner_loop import Demand

MAX_RATE = math.radians(220)


def _cascade(angle_gain: float, rate_gain: float) -> PidGains:
    return PidGains(p=angle_gain * rate_gain, i=0.0, d=rate_gain)


PX4_ATTITUDE_GAINS = AttitudeGains(roll=_cascade(6.5, 20), pitch=_cascade(6.5, 20), yaw=_cascade(2.8, 6))


class _Axis:
    __slots__ = ("_d", "_i", "_integral", "_most", "_p")

    def __init__(self, gains: PidGains) -> None:
        self._p, self._i, self._d = gains.p, gains.i, gains.d
        self._most = gains.d * MAX_RATE or math.inf
        self._integral = 0.0

    def update(self, error: float, excess_rate: float, dt: float) -> float:
        wanted = self._p * error + self._integral
        if abs(wanted) < self._most:
            self._integral += self._i * error * dt
        return clip(wanted, -self._most, self._most) - self._d * excess_rate


class AttitudeController:
    def __init__(self, gains: AttitudeGains) -> None:
        self._roll, self._pitch, self._yaw = _Axis(gains.roll), _Axis(gains.pitch), _Axis(gains.yaw)

    def update(self, demand: Demand, estimate: Estimate, dt: float) -> Vec3:
        """The angular acceleration to ask of the rotors. Tilt is corrected the short way, apart from yaw."""
        w, x, y, z = multiply(conjugate(estimate.world_from_body), demand.world_from_body)
        factor = 2 / (math.hypot(w, z) or 1.0)
        roll_rate, pitch_rate, yaw_rate = estimate.rates
        qw, qx, qy, qz = estimate.world_from_body
        turn = 2 * demand.yaw_rate
        return (
            self._roll.update(factor * (w * x - y * z), roll_rate - turn * (qx * qz - qw * qy), dt),
            self._pitch.update(factor * (w * y + x * z), pitch_rate - turn * (qy * qz + qw * qx), dt),
            self._yaw.update(factor * (z if w > 0 else -z), yaw_rate - turn * (0.5 - qx * qx - qy * qy), dt),
        )
