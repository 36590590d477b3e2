"""Finds the camera's mounting and the video's delay while the vehicle is rocked over a still pad.

The camera turns with the body, so each turn that the pad shows is a turn that telemetry reported a little
earlier, about an axis that differs by the mounting. At the true delay, one rotation explains them all.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation, Slerp

from alight.configs.settings import CameraSettings
from alight.frames import BODY_FROM_DOWNWARD_CAMERA, Quaternion, conjugate, multiply, to_euler
from alight.messages import Sighting, Telemetry
from alight.vehicles.vehicle import Finding

DELAYS = np.arange(-0.05, 1.0, 0.005)
TURN_TIME = 0.25
FEWEST_TURNS = 30
LEAST_TURN = math.radians(1.5)
"""About the axis that was used second most."""
MOST_UNEXPLAINED = 0.4
RIVAL_DISTANCE, RIVAL_MARGIN = 0.15, 1.5
SLIGHTLY_OFF, WRONG = math.radians(3), math.radians(10)
LATENCY_TOLERANCE = 0.03


class Inconclusive(Exception):
    """The rocking did not settle it."""


@dataclass(frozen=True, slots=True)
class Mounting:
    body_from_camera: Quaternion
    delay: float

    @property
    def rotation_deg(self) -> list[int]:
        away_from_down = multiply(self.body_from_camera, conjugate(BODY_FROM_DOWNWARD_CAMERA))
        return [round(math.degrees(angle)) for angle in to_euler(away_from_down)]


def measure_mounting(telemetry: Sequence[Telemetry], sightings: Sequence[Sighting]) -> Mounting:
    attitudes = dict(sorted((sample.time, sample.world_from_body) for sample in telemetry))
    first, last = min(attitudes, default=0.0) + DELAYS[-1], max(attitudes, default=0.0) + DELAYS[0]
    views = {
        seen.arrival_time: seen.pad.camera_from_pad.rotation
        for seen in sightings
        if seen.pad and first < seen.arrival_time < last
    }
    times = np.array(list(views))
    ends = np.searchsorted(times, times + TURN_TIME)
    starts = np.flatnonzero(ends < len(times))
    if len(starts) < FEWEST_TURNS:
        raise Inconclusive("the pad was seldom in view; hold the vehicle about a metre above it")
    ends = ends[starts]
    camera_turns = _turns(_rotations(list(views.values())).inv(), starts, ends)
    if np.linalg.svd(camera_turns, compute_uv=False)[1] < LEAST_TURN * math.sqrt(len(starts)):
        raise Inconclusive("too little motion; rock it by some 15°, both nose to tail and side to side")
    attitude_at = Slerp(list(attitudes), _rotations(list(attitudes.values())))
    fits = [_align(_turns(attitude_at(times - delay), starts, ends), camera_turns) for delay in DELAYS]
    best = _clear_winner(np.array([residual for _, residual in fits]) / np.linalg.norm(camera_turns))
    return Mounting(tuple(fits[best][0].as_quat(scalar_first=True).tolist()), float(DELAYS[best]))


def _rotations(quaternions: Sequence[Quaternion]) -> Rotation:
    return Rotation.from_quat(quaternions, scalar_first=True)


def _turns(attitudes: Rotation, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.float64]:
    return (attitudes[starts].inv() * attitudes[ends]).as_rotvec()


def _align(in_body: NDArray[np.float64], in_camera: NDArray[np.float64]) -> tuple[Rotation, float]:
    """Kabsch's fit. SciPy's own warns when the body did not turn, which here is just a poor fit."""
    left, _, right = np.linalg.svd(in_body.T @ in_camera)
    body_from_camera = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    return Rotation.from_matrix(body_from_camera), float(
        np.linalg.norm(in_body - in_camera @ body_from_camera.T)
    )


def _clear_winner(unexplained: NDArray[np.float64]) -> int:
    best = int(unexplained.argmin())
    if unexplained[best] > MOST_UNEXPLAINED:
        raise Inconclusive(
            "the picture does not turn with the vehicle; is the pad still, and the camera fixed?"
        )
    # In a steady rhythm, half a period of delay looks just like a camera turned by 180°.
    if unexplained[abs(DELAYS - DELAYS[best]) > RIVAL_DISTANCE].min() < RIVAL_MARGIN * unexplained[best]:
        raise Inconclusive("more than one delay fits; rock it briskly and less regularly")
    return best


def judge_rocking(
    telemetry: Sequence[Telemetry], sightings: Sequence[Sighting], camera: CameraSettings
) -> list[Finding]:
    try:
        found = measure_mounting(telemetry, sightings)
    except Inconclusive as doubt:
        return [Finding("mounting", "failure", f"could not be measured: {doubt}")]
    return [_judge_rotation(found, camera), _judge_delay(max(found.delay, 0.0), camera)]


def _judge_rotation(found: Mounting, camera: CameraSettings) -> Finding:
    error = _rotations(
        [multiply(found.body_from_camera, conjugate(camera.body_from_camera.rotation))]
    ).magnitude()[0]
    detail = f"{math.degrees(error):.1f}° from what the mission says"
    if error < SLIGHTLY_OFF:
        return Finding("mounting", "ok", detail)
    advice = f"{detail}; set camera.rotation_deg: {found.rotation_deg}"
    return Finding("mounting", "failure" if error > WRONG else "warning", advice)


def _judge_delay(delay: float, camera: CameraSettings) -> Finding:
    detail = f"{delay * 1e3:.0f} ms"
    if abs(delay - camera.latency) <= LATENCY_TOLERANCE:
        return Finding("video delay", "ok", detail)
    advice = f"{detail}, but the mission says {camera.latency * 1e3:.0f}; set camera.latency: {delay:.3f}"
    return Finding("video delay", "warning", advice)
