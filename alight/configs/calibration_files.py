"""Reads ROS camera_info, OpenCV FileStorage and Kalibr files into the fields of a `Calibration`."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from alight.configs.stored import read_small_file
from alight.configs.yaml_text import parse_yaml
from alight.errors import InputError

MAX_SKEW = 0.005
"""As a share of the focal length. Skew is not modelled, so only a trace of it can be dropped."""

LENS_MODELS = {
    "plumb_bob": "pinhole",
    "rational_polynomial": "pinhole",
    "radtan": "pinhole",
    "none": "pinhole",
    "equidistant": "fisheye",
    "equi": "fisheye",
    "fisheye": "fisheye",
}
# In lower case and without underscores, as `_by_plain_key` leaves them.
MATRIX_KEYS = ("cameramatrix", "k", "mtx", "intrinsicmatrix")
DISTORTION_KEYS = ("distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff", "dist", "d")
SIZE_KEYS = ("resolution", "cameraresolution", "imagesize")


def read_calibration(path: Path) -> Mapping[str, Any]:
    try:
        document = _by_plain_key(_parse(path))
        if "fx" in document:
            return document
        if "cam0" in document:
            return _from_kalibr(_by_plain_key(document["cam0"]))
        return _from_camera_info(document)
    except (ValueError, ElementTree.ParseError, RecursionError) as error:
        raise InputError(f"{path}: cannot be used as a calibration: {error}") from error


def intrinsics(
    size: Sequence[float], matrix: Sequence[float], model: str, distortion: Sequence[float]
) -> dict[str, Any]:
    """The fields of a `Calibration`, from the parts of a ROS CameraInfo. Raises ValueError."""
    if len(matrix) != 9:
        raise ValueError(f"the camera matrix has {len(matrix)} numbers, not 9")
    fx, skew, cx, below_fx, fy, cy, *last_row = matrix
    if not fx or not fy:
        raise ValueError("its focal length is zero, which is how an uncalibrated camera is recorded")
    if below_fx or last_row != [0, 0, 1]:
        raise ValueError("the camera matrix is not [fx 0 cx, 0 fy cy, 0 0 1]. Is it transposed?")
    if abs(skew) > MAX_SKEW * abs(fx):
        raise ValueError(f"it has a skew of {skew:.3g} px. Calibrate with the skew fixed at zero.")
    if model.lower() not in LENS_MODELS:
        raise ValueError(f"the distortion model '{model}' is not one of {', '.join(LENS_MODELS)}")
    if len(size) != 2:
        raise ValueError("it does not state the image's size. Add image_width and image_height.")
    lens = {"model": LENS_MODELS[model.lower()], "distortion": tuple(distortion)}
    return {"width": size[0], "height": size[1], "fx": fx, "fy": fy, "cx": cx, "cy": cy} | lens


def _parse(path: Path) -> Any:
    content = read_small_file(path)
    if b"<opencv_storage>" in content:
        return _from_xml(ElementTree.fromstring(content))
    return parse_yaml(content.replace(b"%YAML:", b"#YAML:", 1), path)  # OpenCV's first line is not YAML.


def _from_xml(element: ElementTree.Element) -> Any:
    if len(element):
        return {child.tag: _from_xml(child) for child in element}
    words = (element.text or "").replace('"', "").split()
    return words[0] if len(words) == 1 else words


def _by_plain_key(document: Any) -> dict[str, Any]:
    if not isinstance(document, dict):
        raise ValueError("it is not a ROS camera_info, OpenCV FileStorage or Kalibr file")
    return {key.lower().replace("_", ""): value for key, value in document.items()}


def _from_kalibr(camera: Mapping[str, Any]) -> dict[str, Any]:
    if (model := str(camera.get("cameramodel", "pinhole"))).lower() != "pinhole":
        raise ValueError(f"its camera_model is '{model}'. Run Kalibr with pinhole-radtan or pinhole-equi.")
    focal_and_centre = _numbers(camera, "intrinsics")
    if len(focal_and_centre) != 4:
        raise ValueError("cam0 needs four intrinsics: fu, fv, cu and cv")
    fx, fy, cx, cy = focal_and_centre
    return _with_lens(camera, [fx, 0, cx, 0, fy, cy, 0, 0, 1])


def _from_camera_info(camera: Mapping[str, Any]) -> dict[str, Any]:
    matrix = _numbers(camera, *MATRIX_KEYS)
    if not matrix:
        raise ValueError("it has no camera_matrix (ROS, OpenCV), cam0 (Kalibr) or fx")
    return _with_lens(camera, matrix)


def _with_lens(camera: Mapping[str, Any], matrix: list[float]) -> dict[str, Any]:
    sides = _numbers(camera, "imagewidth", "width") + _numbers(camera, "imageheight", "height")
    distortion = _numbers(camera, *DISTORTION_KEYS)
    model = _distortion_model(camera, distortion)
    if model.lower() != "none" and not camera.keys() & DISTORTION_KEYS:
        raise ValueError("it has no distortion_coefficients. Add them, or `distortion_model: none`.")
    return intrinsics(sides or _numbers(camera, *SIZE_KEYS), matrix, model, distortion)


def _distortion_model(camera: Mapping[str, Any], distortion: list[float]) -> str:
    named = camera.get("distortionmodel")
    if named and isinstance(named, str):
        return named
    if "fisheyemodel" in camera:
        return "equidistant" if camera["fisheyemodel"] in (1, "1") else "plumb_bob"
    if len(distortion) == 4 and any(distortion):
        raise ValueError(
            "four distortion coefficients could be a fisheye's or a pinhole's. "
            "Add `distortion_model: equidistant` or `distortion_model: plumb_bob`."
        )
    return "plumb_bob"


def _numbers(camera: Mapping[str, Any], *keys: str) -> list[float]:
    """The first of `keys` that is there, as a flat list: a number, a list, rows, or a matrix's `data`."""
    value: Any = next((camera[key] for key in keys if key in camera), [])
    if isinstance(value, dict):
        value = _by_plain_key(value).get("data", [])
    numbers: list[float] = []
    for row in value if isinstance(value, list) else [value]:
        cells = row if isinstance(row, list) else [row]
        if not all(isinstance(cell, str | int | float) for cell in cells):
            raise ValueError("a matrix in it is not a list of numbers")
        numbers += map(float, cells)
    if not all(map(math.isfinite, numbers)):
        raise ValueError("it holds a number that is not finite, so the calibration failed")
    return numbers
