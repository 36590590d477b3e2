"""Renders a flat target through a known lens, with OpenCV's geometry and none of the product's."""

from functools import cache

import cv2
import numpy as np

from alight.configs.calibration import Calibration

SUPERSAMPLING = 2
GAMMA = 2.2
CENTRE = {"width": 640, "height": 480, "cx": 324.0, "cy": 236.0}
NARROW = Calibration(**CENTRE, fx=620, fy=618, distortion=(0.08, -0.15, 0.001, -0.001, 0))
WIDE = Calibration(**CENTRE, fx=400, fy=401, distortion=(-0.28, 0.07, 0.0005, 0.0003, 0))
FISHEYE = Calibration(**CENTRE, fx=270, fy=270, model="fisheye", distortion=(-0.03, 0.01, 0, 0))


def chessboard(columns=10, rows=7):
    squares = np.add.outer(np.arange(rows), np.arange(columns)) % 2 * 255
    return np.pad(np.kron(squares, np.ones((80, 80))), 60, constant_values=255).astype(np.uint8)


def charuco(shape=(8, 6), marker=0.7, dictionary=cv2.aruco.DICT_5X5_100, legacy=False):
    board = cv2.aruco.CharucoBoard(shape, 1.0, marker, cv2.aruco.getPredefinedDictionary(dictionary))
    board.setLegacyPattern(legacy)
    return np.pad(board.generateImage((shape[0] * 100, shape[1] * 100)), 50, constant_values=255)


@cache
def rays(camera):
    """Through every eighth pixel exactly, and interpolated between."""
    step = 8
    columns, rows = (
        np.arange(-step, side + step, step) + step / 2 - 0.5 for side in (camera.width, camera.height)
    )
    pixels = np.stack(np.meshgrid(columns, rows), -1)
    matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
    lens = cv2.fisheye if camera.model == "fisheye" else cv2
    undistort = getattr(lens, "undistortPointsIter", lens.undistortPoints)
    exact = (cv2.TERM_CRITERIA_COUNT, 100, 0)
    flat = undistort(
        pixels.reshape(1, -1, 2), matrix, np.array(camera.distortion), R=None, P=None, criteria=exact
    )
    coarse = np.pad(flat.reshape(pixels.shape), ((0, 0), (0, 0), (0, 1)), constant_values=1)
    coarse /= np.linalg.norm(coarse, axis=2, keepdims=True)
    zoom = step * SUPERSAMPLING
    return cv2.resize(coarse.astype(np.float32), None, fx=zoom, fy=zoom)[zoom:-zoom, zoom:-zoom].copy()


def render(picture, camera, rotation, position, random):
    """The picture's longer side is one unit, and `position` is its centre in the camera's frame."""
    height, width = picture.shape
    scale = max(height, width)
    camera_from_plane = np.column_stack([cv2.Rodrigues(rotation)[0][:, :2], position])
    texel_from_plane = np.array([[scale, 0, (width - 1) / 2], [0, scale, (height - 1) / 2], [0, 0, 1]])
    u, v, w = cv2.split(cv2.transform(rays(camera), texel_from_plane @ np.linalg.inv(camera_from_plane)))
    w = np.maximum(w, 1e-3)
    fine = cv2.remap(cv2.GaussianBlur(picture, (0, 0), 0.7), u / w, v / w, cv2.INTER_LINEAR, borderValue=90)
    light = cv2.resize(fine, (camera.width, camera.height), interpolation=cv2.INTER_AREA) / np.float32(255)
    grey = 255 * (0.02 + 0.8 * cv2.GaussianBlur(light, (0, 0), 0.6)) ** (1 / GAMMA)
    return np.clip(grey + 2 * random.standard_normal(grey.shape, np.float32), 0, 255).astype(np.uint8)


def waved(picture, camera, count=20, seed=0, tilt=0.6, spread=1.0, distance=1.0):
    """Views as a person would take them: all over the picture, tilted this way and that."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        pixel = random.uniform(-0.25, 0.25, 2) * spread * (camera.width, camera.height)
        reach = distance * camera.fx / camera.width * random.uniform(1.5, 2.2)
        rotation = np.array([*random.uniform(-tilt, tilt, 2), random.uniform(-0.5, 0.5)])
        yield render(picture, camera, rotation, np.array([*pixel / camera.fx, 1]) * reach, random)
