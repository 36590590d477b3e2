"""Reads ROS camera_info, OpenCV FileStorage and Kalibr files into the fields of a `Calibration`."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from alight.configs.files import read_text
from alight.configs.yaml_text import parse_yaml
from alight.errors import InputError, suggestion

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
# In lower case and without underscores, as `_Document` looks them up.
MATRIX_KEYS = ("cameramatrix", "k", "mtx", "intrinsicmatrix")
DISTORTION_KEYS = ("distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff", "dist", "d")
SIZE_KEYS = ("resolution", "cameraresolution", "imagesize")
OWN_KEYS = ("fx", "fy", "cx", "cy")
USUAL_KEYS = (
    *("image_width", "image_height", "camera_matrix", "distortion_model", "distortion_coefficients"),
    *("fisheye_model", "camera_model", "intrinsics", "resolution"),
)
MISSPELT = 0.88
"""These files hold many keys that do not matter, so one is refused only if it is this like a missing one."""


class _Document:
    """Looks keys up whatever their letter case and underscores, and names them as the file does."""

    def __init__(self, content: Any) -> None:
        if not isinstance(content, dict):
            raise ValueError("it is not a ROS camera_info, OpenCV FileStorage or Kalibr file")
        self.content = content
        self._spelt: dict[str, str] = {}
        for key in content:
            if self._spelt.setdefault(_plain(key), key) != key:
                raise ValueError(f"{self._spelt[_plain(key)]}: given twice, the second time as '{key}'")

    def has(self, *keys: str) -> bool:
        return any(key in self._spelt for key in keys)

    def get(self, key: str, default: Any = None) -> Any:
        return self.content[self._spelt[key]] if self.has(key) else default

    def refuse_misspelt_keys(self) -> None:
        known = {*map(_plain, USUAL_KEYS), *MATRIX_KEYS, *DISTORTION_KEYS, *SIZE_KEYS}
        others = [key for key in self._spelt if key not in known]
        for usual in USUAL_KEYS:
            if not self.has(_plain(usual)) and (
                near := get_close_matches(_plain(usual), others, 1, MISSPELT)
            ):
                raise ValueError(f"{self._spelt[near[0]]}: not a known key. Did you mean '{usual}'?")

    def numbers(self, *keys: str) -> list[float]:
        """The first of `keys` that is there, as a flat list: a number, a list, rows, or a matrix's `data`."""
        key = next(filter(self.has, keys), keys[0])
        value = self.get(key, [])
        if isinstance(value, dict):
            value = _Document(value).get("data", [])
        return [_number(cell, self._spelt[key]) for row in _listed(value) for cell in _listed(row)]


def read_calibration(path: Path) -> Mapping[str, Any]:
    try:
        document = _Document(_parse(path))
        if document.has(*OWN_KEYS) and not document.has(*MATRIX_KEYS):
            return document.content
        if document.has("cam0"):
            return _from_kalibr(_Document(document.get("cam0")))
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
        choices = ", ".join(LENS_MODELS)
        raise ValueError(
            f"distortion_model: '{model}' is not one of {choices}.{suggestion(model, LENS_MODELS)}"
        )
    if len(size) != 2:
        raise ValueError("it does not state the image's size. Add image_width and image_height.")
    lens = {"model": LENS_MODELS[model.lower()], "distortion": tuple(distortion)}
    return {"width": size[0], "height": size[1], "fx": fx, "fy": fy, "cx": cx, "cy": cy} | lens


def _parse(path: Path) -> Any:
    text = read_text(path)
    if "<opencv_storage>" in text:
        return _from_xml(ElementTree.fromstring(text))
    return parse_yaml(text.replace("%YAML:", "#YAML:", 1), path)  # OpenCV's first line is not YAML.


def _from_xml(element: ElementTree.Element) -> Any:
    if len(element):
        return {child.tag: _from_xml(child) for child in element}
    words = (element.text or "").replace('"', "").split()
    return words[0] if len(words) == 1 else words


def _from_kalibr(camera: _Document) -> dict[str, Any]:
    camera.refuse_misspelt_keys()
    if (model := str(camera.get("cameramodel", "pinhole"))).lower() != "pinhole":
        raise ValueError(f"its camera_model is '{model}'. Run Kalibr with pinhole-radtan or pinhole-equi.")
    focal_and_centre = camera.numbers("intrinsics")
    if len(focal_and_centre) != 4:
        raise ValueError("cam0 needs four intrinsics: fu, fv, cu and cv")
    fx, fy, cx, cy = focal_and_centre
    return _with_lens(camera, [fx, 0, cx, 0, fy, cy, 0, 0, 1])


def _from_camera_info(camera: _Document) -> dict[str, Any]:
    camera.refuse_misspelt_keys()
    matrix = camera.numbers(*MATRIX_KEYS)
    if not matrix:
        raise ValueError("it has no camera_matrix (ROS, OpenCV), cam0 (Kalibr) or fx")
    return _with_lens(camera, matrix)


def _with_lens(camera: _Document, matrix: list[float]) -> dict[str, Any]:
    sides = camera.numbers("imagewidth", "width") + camera.numbers("imageheight", "height")
    distortion = camera.numbers(*DISTORTION_KEYS)
    model = _distortion_model(camera, distortion)
    if model.lower() != "none" and not camera.has(*DISTORTION_KEYS):
        raise ValueError("it has no distortion_coefficients. Add them, or `distortion_model: none`.")
    return intrinsics(sides or camera.numbers(*SIZE_KEYS), matrix, model, distortion)


def _distortion_model(camera: _Document, distortion: list[float]) -> str:
    named = camera.get("distortionmodel")
    if named and isinstance(named, str):
        return named
    if camera.has("fisheyemodel"):
        return "equidistant" if camera.get("fisheyemodel") in (1, "1") else "plumb_bob"
    if len(distortion) == 4 and any(distortion):
        raise ValueError(
            "four distortion coefficients could be a fisheye's or a pinhole's. "
            "Add `distortion_model: equidistant` or `distortion_model: plumb_bob`."
        )
    return "plumb_bob"


def _number(cell: Any, key: str) -> float:
    try:
        number = float(str(cell))
    except ValueError:
        raise ValueError(f"{key}: must hold numbers such as 1.5, not {reprlib.repr(cell)}") from None
    if not math.isfinite(number):
        raise ValueError(f"{key}: {number} is not finite, so the calibration failed")
    return number


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _plain(key: str) -> str:
    return key.lower().replace("_", "")
