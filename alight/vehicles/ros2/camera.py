"""A ROS image topic as a camera, and its CameraInfo as a second opinion on the mission's calibration."""

import math

import cv2
from sensor_msgs.msg import CameraInfo, Image

from alight.configs.calibration import Calibration
from alight.configs.calibration_files import intrinsics
from alight.errors import InputError
from alight.vehicles.cameras.newest import NewestFrame
from alight.vehicles.footage.ros_image import grey_from_message
from alight.vehicles.ros2.graph import Graph
from alight.vehicles.ros2.odometry import seconds
from alight.vehicles.sender_clock import LONGEST_FRAME_HOLD, SenderClock
from alight.vehicles.vehicle import Clock, Finding

FOCAL_TOLERANCE = 0.03
CENTRE_TOLERANCE = 0.02
"""As a share of the focal length: about one degree."""


class TopicCamera(NewestFrame):
    def __init__(self, graph: Graph, topic: str, clock: Clock) -> None:
        super().__init__(clock)
        self._camera_clock = SenderClock(LONGEST_FRAME_HOLD)
        self.fault = f"nothing has arrived on {graph.resolve(topic)}"
        graph.subscribe(Image, topic, self._receive)

    def _receive(self, message: Image) -> None:
        steady_arrival = self._camera_clock.when(seconds(message.header.stamp), self._clock())
        try:
            self.publish(grey_from_message(message), steady_arrival)
        except (ValueError, cv2.error) as error:
            self.fault = f"an image cannot be read: {error}"


def compare_calibration(info: CameraInfo | None, stated: Calibration) -> Finding:
    subject = "camera_info"
    if info is None:
        return Finding(subject, "warning", "not published, so the mission's calibration is taken on trust")
    try:
        parts = intrinsics((info.width, info.height), info.k.tolist(), info.distortion_model, list(info.d))
        published = Calibration(**parts).rescaled(stated.width, stated.height)
    except (ValueError, InputError) as error:
        return Finding(subject, "warning", f"cannot be compared with the mission's calibration: {error}")
    focal_error = max(abs(published.fx / stated.fx - 1), abs(published.fy / stated.fy - 1))
    centre_error = math.dist((published.cx, published.cy), (stated.cx, stated.cy))
    agrees = focal_error <= FOCAL_TOLERANCE and centre_error <= CENTRE_TOLERANCE * stated.fx
    detail = f"{focal_error:.1%} in focal length and {centre_error:.0f} px in centre from camera.calibration"
    return Finding(subject, "ok" if agrees else "failure", detail)
