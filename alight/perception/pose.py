"""The pose of a plane from the corners of its tags, and how far that pose can be trusted."""

import cmath
import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from alight.frames import (
    Pose,
    Vec3,
    add,
    from_euler,
    from_rotation_vector,
    multiply,
    norm,
    rotate,
    subtract,
    to_matrix,
)
from alight.messages import PadFix, Tag
from alight.perception.camera import CameraModel, Floats, Points, as_pairs, as_points
from alight.perception.layout import UNIT_CORNERS

NEXT, PREVIOUS = np.array([1, 2, 3, 0]), np.array([3, 0, 1, 2])
CHORD_POINTS = np.array([0.5 - 0.5 / math.sqrt(3), 0.5 + 0.5 / math.sqrt(3)])[:, None, None]
"""A line fitted to an edge that the lens has bent crosses it at these shares of its length."""
CORNER_NOISE = 0.1
"""Pixels. The least error assumed of a corner, however well the corners agree."""
EDGE_SHIFT_SPREAD = 0.5
"""Pixels by which blur and gamma may move all black edges in or out, before the corners say more."""
PRIOR = np.diag([0.0] * 6 + [EDGE_SHIFT_SPREAD**-2])
DAMPING = CORNER_NOISE**2 * PRIOR
HIDDEN_WARP = 6.0
"""Corners that scatter by more than noise show a warped picture, as from a rolling shutter or a poor
calibration. The pose soaks up most of such a warp, so the excess counts this many times."""
MIRROR_ODDS = 16.0
"""The chi-square by which the mirrored tilt must fit worse to be ruled out."""
MIRROR_SCREEN = 3.0
"""A mirrored start whose error is this many times the best one's is dropped, unless the tag is alone."""
STEPS = 2
PINHOLE = np.eye(3)


class Fit(NamedTuple):
    camera_from_pad: Pose
    information: Floats
    """Of the terms of `nudged` and then the edge shift, for errors of one pixel."""
    errors: Floats
    """Pixels, for each corner of each tag."""
    edge_shift: float
    """Pixels outward."""

    @property
    def scatter(self) -> float:
        return math.sqrt(self.cost / (2 * self.errors.size - 6))

    @property
    def noise(self) -> float:
        """The error of independent corners that would move the pose as far as the real errors do."""
        return math.hypot(CORNER_NOISE, self.scatter, HIDDEN_WARP * max(self.scatter - CORNER_NOISE, 0))

    @property
    def cost(self) -> float:
        return float(np.vdot(self.errors, self.errors))


def in_camera(camera_from_pad: Pose, points: Points) -> tuple[Points, Floats]:
    """x + j·y and z, in the camera's frame, of points on the pad."""
    (xx, xy, _), (yx, yy, _), (zx, zy, _) = to_matrix(camera_from_pad.rotation)
    x, y, z = camera_from_pad.position
    across = points.real * complex(xx, yx) + points.imag * complex(xy, yy) + complex(x, y)
    return across, (points * complex(zx, -zy)).real + z


def ray_jacobian(camera_from_pad: Pose, points: Points) -> tuple[Points, Points]:
    """The rays to points on the pad, and their change with each of the six terms of `nudged`."""
    across, depth = in_camera(camera_from_pad, points)
    nearness = 1 / depth
    rays = across * nearness
    right, up, out = (
        complex(x, y) - rays * z for x, y, z in zip(*to_matrix(camera_from_pad.rotation), strict=True)
    )
    jacobian = np.empty((6, len(points)), rays.dtype)
    jacobian[0], jacobian[1], jacobian[2] = 1, 1j, -rays
    jacobian[3], jacobian[4] = points.imag * out, -points.real * out
    jacobian[5] = points.real * up - points.imag * right
    return rays, jacobian * nearness


def nudged(camera_from_pad: Pose, step: Floats) -> Pose:
    """Moved along the camera's three axes, and turned about the pad's."""
    x, y, z, roll, pitch, yaw = step[:6].tolist()
    turn = from_rotation_vector((roll, pitch, yaw))
    return Pose(add(camera_from_pad.position, (x, y, z)), multiply(camera_from_pad.rotation, turn))


def fix_from(camera_from_pad: Pose, covariance: Floats, decoded: bool = True) -> PadFix:
    sight = np.array(camera_from_pad.position) / norm(camera_from_pad.position)
    along = float(sight @ covariance[:3, :3] @ sight)
    x, y, z, roll, pitch, yaw = covariance.diagonal()[:6].tolist()
    variances = ((x + y + z - along) / 2, along, (roll + pitch) / 2, yaw)
    across_sigma, range_sigma, tilt_sigma, yaw_sigma = (math.sqrt(abs(variance)) for variance in variances)
    return PadFix(camera_from_pad, across_sigma, range_sigma, tilt_sigma, yaw_sigma, decoded)


class CornerSolver:
    """One pose for all tags. A seventh unknown is the distance by which black edges seem to have moved."""

    def __init__(self, camera: CameraModel, pixels: Points, on_pad: Points) -> None:
        """`pixels` and `on_pad` hold four corners for each tag."""
        sides = pixels[:, NEXT] - pixels
        first, second = camera.undistort(pixels + sides * CHORD_POINTS)
        along = second - first
        lengths = np.abs(along)
        along /= lengths
        before = along[:, PREVIOUS]
        sine = (along.conjugate() * before).imag
        corners = first + along * ((before.conjugate() * (first - first[:, PREVIOUS])).imag / sine)
        self._rays, self._points = corners.ravel(), on_pad.ravel()
        self._pixels_per_ray = (np.abs(sides) / (lengths * math.sqrt(3))).ravel()
        self._outward = ((before - along) / np.abs(sine)).ravel()

    def fits(self) -> list[Fit]:
        """The best fit, followed by its mirror image in tilt where that is nearly as good."""
        centre = complex(self._points.sum()) / len(self._points)
        offsets = self._points - centre
        # OpenCV's rotation vectors fail near half a turn, so it gets the pad already facing the camera.
        heading = cmath.phase(self._rays @ offsets)
        flat = np.zeros((len(offsets), 3))
        flat[:, :2] = as_pairs(offsets.conjugate() * cmath.rect(1, heading))
        _, turns, places, errors = cv2.solvePnPGeneric(
            flat, as_pairs(self._rays), PINHOLE, None, flags=cv2.SOLVEPNP_IPPE
        )
        if not len(turns):
            return []
        doubt = MIRROR_SCREEN * max(errors.min(), CORNER_NOISE / self._pixels_per_ray[0])
        if len(offsets) == len(UNIT_CORNERS):
            doubt = math.inf
        flat_from_pad = Pose(rotation=from_euler(math.pi, 0.0, heading)) @ Pose(
            (-centre.real, -centre.imag, 0.0)
        )
        poses = [
            Pose(_vector(place), from_rotation_vector(_vector(turn))) @ flat_from_pad
            for turn, place, error in zip(turns, places, errors.ravel(), strict=True)
            if error <= doubt
        ]
        return sorted(map(self._refine, poses), key=lambda fit: fit.cost)

    def _refine(self, pose: Pose) -> Fit:
        jacobian = np.empty((7, len(self._rays)), complex)
        jacobian[6] = self._outward
        rows = jacobian.view(np.float64)
        for _ in range(STEPS):
            rays, changes = ray_jacobian(pose, self._points)
            jacobian[:6] = changes * self._pixels_per_ray
            misses = (self._rays - rays) * self._pixels_per_ray
            information = rows @ rows.T
            step = np.linalg.solve(information + DAMPING, rows @ misses.view(np.float64))
            pose = nudged(pose, step)
        return Fit(pose, information, np.abs(misses - step @ jacobian).reshape(-1, 4), float(step[6]))


def _vector(column: ArrayLike) -> Vec3:
    x, y, z = np.ravel(column).tolist()
    return (x, y, z)


def choose(fits: list[Fit], expected: Pose | None) -> PadFix:
    """The fix from one fit or two. Where the corners cannot decide the tilt, the sigmas span both."""
    best = fits[0]
    covariance = np.asarray(np.linalg.inv(best.information / best.noise**2 + PRIOR)[:6, :6], np.float64)
    if len(fits) == 1 or fits[1].cost - best.cost > MIRROR_ODDS * (CORNER_NOISE**2 + 2 * best.scatter**2):
        return fix_from(best.camera_from_pad, covariance)
    poses = [fit.camera_from_pad for fit in fits]
    if expected:
        poses.sort(key=lambda pose: tilt_between(pose, expected))
    tilt = tilt_between(*poses) / math.sqrt(2)
    doubt = np.array([*subtract(poses[0].position, poses[1].position), tilt, tilt, 0.0])
    return fix_from(poses[0], covariance + np.outer(doubt, doubt) / 2)


def tilt_between(a: Pose, b: Pose) -> float:
    return math.dist(rotate(a.rotation, (0, 0, 1)), rotate(b.rotation, (0, 0, 1)))


def lone_tag_pose(camera: CameraModel, tag: Tag, size: float) -> Pose:
    """`camera_from_tag`, for a tag whose black square has edges of this length."""
    return CornerSolver(camera, as_points([tag.corners]), size * UNIT_CORNERS[None]).fits()[0].camera_from_pad
