"""Finds how late the video is.

Joined with the vehicle's pose at the wrong time, a sighting makes the pad swing whenever the vehicle turns or
tilts. Each candidate delay is scored by how smooth a motion it leaves the pad with.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from alight.frames import Vec3
from alight.perception.motion.odometry import Odometry

Array = NDArray[np.float64]

STEP = 0.01
STATED_SIGMA = 0.03
"""How far off a sound guess at the delay may be."""
CHANCE_OF_BAD_GUESS = 0.3
ANGLE_NOISE = 0.005
RANGE_NOISE = 0.003
INDEPENDENT_SHARE = 0.25
"""Neighbouring sightings share their errors, so each counts for less than one."""
FORGETTING = 0.9
LONGEST_MEMORY = 40.0
"""The most log-likelihood held against a delay, so that one that changes in flight is still found."""


@dataclass(frozen=True, slots=True)
class Glimpse:
    """The pad as the body saw it."""

    arrival_time: float
    position: Vec3
    x_axis: Vec3


class VideoDelay:
    def __init__(self, stated: float) -> None:
        self._candidates = np.arange(0.0, max(0.8, stated + 0.4), STEP)
        near = np.exp(-0.5 * ((self._candidates - stated) / STATED_SIGMA) ** 2)
        self._prior = (1 - CHANCE_OF_BAD_GUESS) * near / near.sum() + CHANCE_OF_BAD_GUESS / len(near)
        self._evidence = np.zeros_like(self._prior)
        self.seconds = stated
        self.sigma = self._spread(self._prior)

    def refine(self, glimpses: Sequence[Glimpse], odometry: Odometry) -> None:
        """Weighs about a second of sightings. While the vehicle holds steady they change nothing."""
        evidence = FORGETTING * self._evidence + self._log_likelihood(glimpses, odometry)
        self._evidence = np.maximum(evidence - evidence.max(), -LONGEST_MEMORY)
        belief = self._prior * np.exp(self._evidence)
        belief /= belief.sum()
        near_best = np.abs(self._candidates - self._candidates[belief.argmax()]) <= STATED_SIGMA
        self.seconds = float(np.average(self._candidates[near_best], weights=belief[near_best]))
        self.sigma = self._spread(belief)

    def _spread(self, belief: Array) -> float:
        return float(np.sqrt(belief @ (self._candidates - self.seconds) ** 2))

    def _log_likelihood(self, glimpses: Sequence[Glimpse], odometry: Odometry) -> Array:
        arrivals = np.array([glimpse.arrival_time for glimpse in glimpses])
        in_body = np.array([(*glimpse.position, *glimpse.x_axis) for glimpse in glimpses]).T
        origin, attitude = _poses_at(arrivals - self._candidates[:, None], odometry)
        position = origin + _level_part(attitude, in_body[:3])
        x_axis = _level_part(attitude, in_body[3:])
        yaw = np.angle(x_axis / x_axis[:, :1])

        smooth = np.linalg.qr(np.vander(arrivals - arrivals.mean(), 3))[0]
        rough = np.eye(len(arrivals)) - smooth @ smooth.T
        position_noise = RANGE_NOISE + ANGLE_NOISE * np.linalg.norm(in_body[:3], axis=0).mean()
        position_misfit = np.mean(np.abs(position @ rough) ** 2, axis=1) / (2 * position_noise**2)
        yaw_misfit = np.mean((yaw @ rough) ** 2, axis=1) / ANGLE_NOISE**2
        # Logarithms, because the noise is unknown: a pad that really swerves then says little.
        misfit = 2 * np.log(position_misfit + 0.5) + np.log(yaw_misfit + 0.5)
        return -0.5 * INDEPENDENT_SHARE * (len(arrivals) - 3) * misfit


def _poses_at(times: Array, odometry: Odometry) -> tuple[NDArray[np.complex128], Array]:
    first = max(0, int(np.searchsorted(odometry.times, times.min())) - 1)
    known = np.array(odometry.times[first:])
    positions, attitudes = np.array(odometry.positions[first:]), np.array(odometry.attitudes[first:])
    # q and -q are one rotation, but cannot be interpolated.
    attitudes[1:] *= np.cumprod(np.sign(np.sum(attitudes[1:] * attitudes[:-1], axis=1)))[:, None]
    origin = np.interp(times, known, positions[:, 0] + 1j * positions[:, 1])
    return origin, np.array([np.interp(times, known, part) for part in attitudes.T])


def _level_part(world_from_body: Array, in_body: Array) -> NDArray[np.complex128]:
    """East + north·j of each rotated vector."""
    w, x, y, z = world_from_body
    spin, tilt = w + 1j * z, x + 1j * y
    across = in_body[0] + 1j * in_body[1]
    return spin * spin * across + tilt * tilt * across.conj() - 2j * spin * tilt * in_body[2]
