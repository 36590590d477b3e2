"""Draws what the tracker saw on a camera frame, for videos, reports and the live view."""

from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.JpegImagePlugin import JpegImageFile

from alight.configs.calibration import MAX_IMAGE_SIDE, Calibration
from alight.errors import InputError
from alight.frames import Vec2
from alight.messages import Decision, Frame, Sighting
from alight.perception.camera import CameraModel
from alight.records.report.wording import short_mode

Image = NDArray[np.uint8]

TAG_COLOUR, PAD_COLOUR, TEXT_COLOUR = (90, 230, 60), (30, 140, 255), (255, 255, 255)
FONT = cv2.FONT_HERSHEY_SIMPLEX
SUBPIXEL_BITS = 4
SMALLEST_LABELLED_TAG = 28
REFERENCE_WIDTH = 640


def annotate(
    grey: Image, sighting: Sighting | None, lines: Sequence[str] = (), camera: CameraModel | None = None
) -> Image:
    """A new BGR picture. With `camera`, the landing point is marked too."""
    picture: Any = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    zoom = max(1.0, grey.shape[1] / REFERENCE_WIDTH)
    if sighting:
        _draw_tags(picture, sighting, zoom)
        if sighting.pad and camera and (point := camera.project_point(sighting.pad.camera_from_pad.position)):
            _draw_landing_point(picture, point, zoom)
    for row, line in enumerate(lines):
        _draw_caption(picture, line, row, zoom)
    return picture


def camera_for(frame: Frame, calibration: Calibration) -> CameraModel | None:
    height, width = frame.image.shape
    with suppress(InputError):
        return CameraModel(calibration.rescaled(width, height))
    return None


def status_lines(time: float, decision: Decision) -> list[str]:
    lines = [f"{time:.1f} s  {short_mode(decision.mode)}"]
    if decision.vehicle and decision.pad:
        east, north, up = np.subtract(decision.vehicle.position, decision.pad.position)
        lines.append(f"pad {up:.2f} m below, {np.hypot(east, north):.2f} m aside")
    return lines


def jpeg(image: Image, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def grey_from_jpeg(content: bytes) -> Image | None:
    """None if it is damaged, or claims to be larger than any camera's frame."""
    with suppress(OSError, SyntaxError), JpegImageFile(BytesIO(content)) as header:
        if max(header.size) <= MAX_IMAGE_SIDE:
            return cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_GRAYSCALE)  # type: ignore[return-value]
    return None


def _draw_tags(picture: Image, sighting: Sighting, zoom: float) -> None:
    for tag in sighting.tags:
        corners = np.array(tag.corners)
        outline = np.rint(corners * (1 << SUBPIXEL_BITS)).astype(np.int32)
        cv2.polylines(picture, [outline], True, TAG_COLOUR, round(2 * zoom), cv2.LINE_AA, SUBPIXEL_BITS)
        if np.ptp(corners[:, 0]) > SMALLEST_LABELLED_TAG * zoom:
            x, y = corners[corners[:, 1].argmin()]
            _write(picture, str(tag.id), (round(x), round(y - 4 * zoom)), TAG_COLOUR, zoom)


def _draw_landing_point(picture: Image, point: Vec2, zoom: float) -> None:
    if 0 <= point[0] < picture.shape[1] and 0 <= point[1] < picture.shape[0]:
        centre, weight = (round(point[0]), round(point[1])), round(2 * zoom)
        cv2.drawMarker(picture, centre, PAD_COLOUR, cv2.MARKER_CROSS, round(18 * zoom), weight, cv2.LINE_AA)


def _draw_caption(picture: Image, line: str, row: int, zoom: float) -> None:
    pitch, margin = round(22 * zoom), round(7 * zoom)
    (width, _), _ = cv2.getTextSize(line, FONT, 0.5 * zoom, round(zoom))
    picture[row * pitch : (row + 1) * pitch, : width + 2 * margin] //= 3
    _write(picture, line, (margin, (row + 1) * pitch - margin), TEXT_COLOUR, zoom)


def _write(picture: Image, text: str, origin: tuple[int, int], colour: tuple[int, ...], zoom: float) -> None:
    cv2.putText(picture, text, origin, FONT, 0.5 * zoom, colour, round(zoom), cv2.LINE_AA)
