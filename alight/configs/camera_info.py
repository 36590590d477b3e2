"""Writes a calibration as ROS camera_info, the form that most other tools read."""

from alight.configs.calibration import Calibration
from alight.configs.yaml_text import dump_yaml

PLUMB_BOB_TERMS = 5
FISHEYE_TERMS = 4


def camera_info_yaml(camera: Calibration) -> str:
    if camera.model == "fisheye":
        model, terms = "equidistant", FISHEYE_TERMS
    elif len(camera.distortion) > PLUMB_BOB_TERMS:
        model, terms = "rational_polynomial", len(camera.distortion)
    else:
        model, terms = "plumb_bob", PLUMB_BOB_TERMS
    rows = [[camera.fx, 0.0, camera.cx], [0.0, camera.fy, camera.cy], [0.0, 0.0, 1.0]]
    document = {
        "image_width": camera.width,
        "image_height": camera.height,
        "camera_name": "camera",
        "camera_matrix": _matrix(rows),
        "distortion_model": model,
        "distortion_coefficients": _matrix([[*camera.distortion, *[0.0] * terms][:terms]]),
        "rectification_matrix": _matrix([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]),
        "projection_matrix": _matrix([[*row, 0.0] for row in rows]),
    }
    return dump_yaml(document)


def _matrix(rows: list[list[float]]) -> dict[str, object]:
    return {"rows": len(rows), "cols": len(rows[0]), "data": [cell for row in rows for cell in row]}
