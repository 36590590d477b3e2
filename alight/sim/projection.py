"""Sightings without pictures: the exact pose, with the dropouts and errors of the real tracker.

The constants are fitted to the tracker on rendered frames, and a test holds the two together.
"""

import math
import random
from typing import NamedTuple

from alight.configs.calibration import Calibration
from alight.configs.pad import FAMILIES, PadLayout
from alight.frames import (
    Pose,
    Vec3,
    add,
    conjugate,
    cross,
    from_rotation_vector,
    multiply,
    norm,
    rotate,
    scale,
    subtract,
    to_matrix,
)
from alight.messages import PadFix
from alight.perception.camera import CameraModel
from alight.perception.layout import ENOUGH_TAGS
from alight.sim.exposure import Exposure, Imaging

SMALLEST_CELL, CELL_PER_STREAK = 1.22, 0.65
"""A tag is read if its cells have this many pixels, and this many for each pixel of motion blur."""
CELL_SCATTER = 0.08
BRIDGED_STREAK_CELLS = 12.0
BRIDGED_FRAMES, REMEMBERED_FRAMES = 300, 45
CORNER_NOISE, NOISE_PER_CELL, NOISE_PER_STREAK, NOISE_PER_WARP = 0.13, 0.022, 0.2, 2.0
"""Pixels: the least, and the growth with a tag's size, with blur, and with a rolling shutter's warp."""
LARGEST_NOISY_CELL = 25.0
BRIDGED_NOISE_PER_CELL = 0.1
SIGMA_EXCESS, BLUR_EXCESS = 2.3, 1.5
"""The tracker's sigmas leave room for real lenses. On rendered frames its errors are this many times
smaller, and more so where blur has raised the sigmas."""


class _TagInView(NamedTuple):
    centre: complex
    size: float
    cell: float
    """Pixels."""
    row: float


class Projector:
    """`true` is the lens, and `believed` the autopilot's calibration of it."""

    def __init__(
        self, true: Calibration, believed: Calibration, pad: PadLayout, imaging: Imaging, seed: int
    ) -> None:
        self._camera, self._imaging, self._random = CameraModel(true), imaging, random.Random(seed)
        self._zoom = true.fx / believed.fx
        self._shift = ((true.cx - believed.cx) / true.fx, (true.cy - believed.cy) / true.fy)
        self._squint = from_rotation_vector((-self._shift[1], self._shift[0], 0.0))
        self._square_cells = FAMILIES[pad.family].square_cells
        tags = [(complex(tag.x, tag.y), tag.size) for tag in pad.tags]
        self._tags = sorted(tags, key=lambda tag: (-tag[1], -abs(tag[0])))
        self._radius = max(abs(centre) for centre, _ in tags)
        corner = self._camera.unproject([(0, 0), (true.width, true.height)])
        self._widest_ray = min(1.1 * float(max(map(math.hypot, *corner.T[:2]))), self._camera.widest_ray)
        self._since_decoded = self._since_fix = math.inf

    def sight(self, exposure: Exposure) -> PadFix | None:
        self._since_decoded += 1
        self._since_fix += 1
        pose = exposure.camera_at(0.0).inverse() @ exposure.world_from_pad
        x, y, z = pose.position
        if math.hypot(x, y) - self._radius > self._widest_ray * (z + self._radius):
            return None
        streak = self._streak(exposure, pose)
        needed = math.hypot(SMALLEST_CELL, CELL_PER_STREAK * streak) * self._random.gauss(1, CELL_SCATTER)
        read, glimpsed = self._look(pose, needed)
        if not read and not self._can_bridge(glimpsed, streak):
            return None
        self._since_fix = 0
        if read:
            self._since_decoded = 0
        return self._measure(exposure, pose, read or glimpsed, streak, decoded=bool(read))

    def _can_bridge(self, glimpsed: list[_TagInView], streak: float) -> bool:
        warm = self._since_decoded < BRIDGED_FRAMES and self._since_fix < REMEMBERED_FRAMES
        return warm and any(streak < BRIDGED_STREAK_CELLS * tag.cell for tag in glimpsed)

    def _streak(self, exposure: Exposure, pose: Pose) -> float:
        """Pixels of motion blur at the landing point."""
        camera = exposure.world_from_camera
        sight = subtract(exposure.world_from_pad.position, camera.position)
        motion = add(
            subtract(exposure.pad_velocity, exposure.velocity), cross(sight, exposure.angular_velocity)
        )
        turn_rate = norm(cross(sight, motion)) / max(norm(sight) ** 2, 1e-9)
        return turn_rate * self._imaging.exposure_time * self._camera.focal_length

    def _look(self, pose: Pose, needed_cell: float) -> tuple[list[_TagInView], list[_TagInView]]:
        """The tags that can be read, and the largest of those that are at least partly in view."""
        (xx, xy, _), (yx, yy, _), (zx, zy, _) = rows = to_matrix(pose.rotation)
        right, up, origin = complex(xx, yx), complex(xy, yy), complex(pose.position[0], pose.position[1])
        read: list[_TagInView] = []
        glimpsed: list[_TagInView] = []
        if sum(row[2] * offset for row, offset in zip(rows, pose.position, strict=True)) >= 0:
            return read, glimpsed
        camera, half_cells = self._camera, self._square_cells / 2
        for centre, size in self._tags:
            across = origin + right * centre.real + up * centre.imag
            depth, half = pose.position[2] + zx * centre.real + zy * centre.imag, size / 2
            if depth <= half * (abs(zx) + abs(zy)) or abs(across) > self._widest_ray * depth:
                continue
            too_small = half * camera.focal_length < needed_cell * half_cells * depth
            if too_small and (read or len(glimpsed) == ENOUGH_TAGS):
                break
            pixel = camera.distort(across / depth)
            if not camera.contains((pixel.real, pixel.imag)):
                continue
            wide = camera.distort((across + right * half) / (depth + zx * half)) - pixel
            tall = camera.distort((across + up * half) / (depth + zy * half)) - pixel
            tag = _TagInView(centre, size, min(abs(wide), abs(tall)) / half_cells, pixel.imag)
            if tag.cell > needed_cell and self._fits(pixel, wide, tall):
                read.append(tag)
                if len(read) == ENOUGH_TAGS:
                    break
            elif len(glimpsed) < ENOUGH_TAGS:
                glimpsed.append(tag)
        return read, glimpsed

    def _fits(self, pixel: complex, wide: complex, tall: complex) -> bool:
        across, down = abs(wide.real) + abs(tall.real), abs(wide.imag) + abs(tall.imag)
        return (
            across < pixel.real < self._camera.width - across
            and down < pixel.imag < self._camera.height - down
        )

    def _measure(
        self, exposure: Exposure, pose: Pose, tags: list[_TagInView], streak: float, decoded: bool
    ) -> PadFix:
        """Errors of a plane's pose from the corners of these tags, to first order."""
        middle = sum(tag.centre for tag in tags) / len(tags)
        spread = math.sqrt(sum(abs(tag.centre - middle) ** 2 + tag.size**2 / 2 for tag in tags) / len(tags))
        sight = pose.apply((middle.real, middle.imag, 0.0))
        distance, pixel = norm(sight), sight[2] / self._camera.focal_length
        warp = 0.0
        if self._imaging.readout_time:
            pose, warp = self._rolled(
                exposure, sum(tag.row for tag in tags) / len(tags), spread / pixel, middle
            )
        cell = min(tags[0].cell, LARGEST_NOISY_CELL)
        blur = NOISE_PER_STREAK * streak if decoded else BRIDGED_NOISE_PER_CELL * cell
        noise = math.hypot(CORNER_NOISE, NOISE_PER_CELL * cell, blur, NOISE_PER_WARP * warp)
        shift = noise * pixel / math.sqrt(4 * len(tags))
        slant = math.hypot(*rotate(conjugate(pose.rotation), sight)[:2]) / distance
        yaw = shift / spread
        tilt = 2 * yaw / math.hypot(spread / distance, slant)
        across = math.hypot(shift, yaw * abs(middle), tilt * spread * spread / distance / 2)
        along = math.hypot(yaw * distance * 1.3, tilt * abs(middle))
        excess = SIGMA_EXCESS + BLUR_EXCESS * (blur / noise) ** 2
        errors = [self._random.gauss(0, sigma / excess) for sigma in (across, across, along, tilt, tilt, yaw)]
        return PadFix(self._miscalibrated(pose, errors), across, along, tilt, yaw, decoded)

    def _rolled(self, exposure: Exposure, row: float, reach: float, middle: complex) -> tuple[Pose, float]:
        """The pose while the shutter passes the tags, and the pixels by which it warps them."""
        height = self._camera.height
        rows = (max(row - reach, 0), row, min(row + reach, height))
        times = [(row / height - 0.5) * self._imaging.readout_time for row in rows]
        poses = [exposure.camera_at(time).inverse() @ exposure.pad_at(time) for time in times]
        points = [pose.apply((middle.real, middle.imag, 0.0)) for pose in poses]
        top, centre, bottom = (complex(x, y) / z for x, y, z in points)
        return poses[1], (abs(top - centre) + abs(bottom - centre)) / 2 * self._camera.focal_length

    def _miscalibrated(self, pose: Pose, errors: list[float]) -> Pose:
        right, down, further, roll, pitch, yaw = errors
        x, y, z = scale(pose.position, 1 + further / norm(pose.position))
        position: Vec3 = (x + self._shift[0] * z + right, y + self._shift[1] * z + down, z / self._zoom)
        turn = from_rotation_vector((roll, pitch, yaw))
        return Pose(position, multiply(self._squint, multiply(pose.rotation, turn)))
