"""Where each pixel looks on a plane, while the shutter rolls and everything moves."""

import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from alight.configs.calibration import Calibration
from alight.frames import Pose
from alight.perception.camera import CameraModel, Floats
from alight.perception.picture import Light, plane_from_ray
from alight.sim.exposure import Imaging

Nodes = NDArray[np.complex64]
"""x + j·y on a plane, for each node of a mesh."""

VIBRATION_STEP = 0.0013
FLATTEST_RAY = 0.03


class Mesh(NamedTuple):
    """Rays through the centres of square cells of the image, with one more cell all round.

    Lens and perspective are worked out at these nodes alone, and interpolated between them.
    """

    rays: NDArray[np.float32]
    """Rows × 3 × columns."""
    rows: Floats
    """From -0.5 at the top of the image to 0.5 at its bottom."""

    def part(self, rows: slice, columns: slice) -> "Mesh":
        return Mesh(self.rays[rows, :, columns], self.rows[rows])


@lru_cache(maxsize=4)
def mesh_of(calibration: Calibration, cell: int) -> Mesh:
    columns, rows = (
        (np.arange(-1, math.ceil(pixels / cell) + 1) + 0.5) * cell - 0.5
        for pixels in (calibration.width, calibration.height)
    )
    rays = CameraModel(calibration).unproject(np.stack(np.meshgrid(columns, rows), axis=-1))
    return Mesh(np.ascontiguousarray(rays.transpose(0, 2, 1), np.float32), rows / calibration.height - 0.5)


def between_nodes(values: NDArray[np.float32], cell: int) -> Light:
    """A value for each pixel of the mesh's inner cells."""
    spread = cv2.resize(values, None, fx=cell, fy=cell, interpolation=cv2.INTER_LINEAR)
    return np.asarray(spread[cell:-cell, cell:-cell], np.float32)


def sample_times(imaging: Imaging, vibrating: bool) -> list[float]:
    """Enough instants to follow the motion from the first row's opening to the last row's closing."""
    half = max(imaging.exposure_time + imaging.readout_time, 1e-6) / 2
    steps = math.ceil(half / VIBRATION_STEP) if vibrating else 1
    return [half * step / steps for step in range(-steps, steps + 1)]


class Sweep:
    """The camera's passage over one plane during one frame."""

    def __init__(self, imaging: Imaging, times: list[float], plane_from_camera: list[Pose]) -> None:
        self.middle = plane_from_camera[len(times) // 2]
        self._imaging = imaging
        self._start, self._step = times[0], times[1] - times[0]
        self._homographies = np.array([plane_from_ray(pose) for pose in plane_from_camera], np.float32)
        self._changes = self._homographies[1:] - self._homographies[:-1]

    def nodes(self, mesh: Mesh, phase: float = 0.0) -> Nodes:
        """What the mesh looks at, at a `phase` of each row's exposure from -0.5 to 0.5."""
        rows = mesh.rows if self._imaging.readout_time else np.zeros(1)
        times = rows * self._imaging.readout_time + (phase * self._imaging.exposure_time - self._start)
        steps = (times / self._step).astype(np.float32)
        before = np.minimum(steps.astype(int), len(self._changes) - 1)
        share = np.subtract(steps, before, dtype=np.float32)[:, None, None]
        met = (self._homographies[before] + self._changes[before] * share) @ mesh.rays
        steepness = np.maximum(met[:, 2], FLATTEST_RAY)
        nodes = np.empty(steepness.shape, np.complex64)
        np.divide(met[:, 0], steepness, out=nodes.real)
        np.divide(met[:, 1], steepness, out=nodes.imag)
        return nodes


class Footprint(NamedTuple):
    """The steps on a plane that one pixel to the right and one pixel down make."""

    right: complex
    down: complex

    @classmethod
    def at(cls, nodes: Nodes, row: int, column: int, cell: int) -> "Footprint":
        here = nodes[row, column]
        return cls(
            complex(nodes[row, column - 1] - here) / -cell, complex(nodes[row - 1, column] - here) / -cell
        )

    @property
    def size(self) -> float:
        return max(abs(self.right), abs(self.down), 1e-9)

    def in_pixels(self, step: complex) -> complex:
        area = (self.right.conjugate() * self.down).imag or math.inf
        return complex((step.conjugate() * self.down).imag, (self.right.conjugate() * step).imag) / area
