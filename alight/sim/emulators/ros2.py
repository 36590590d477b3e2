"""A ROS 2 driver for the simulated quadrotor, on a graph that no robot can see."""

import array
import os
import secrets
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState, CameraInfo, Imu, Range
from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger

from alight.configs.mission import Mission
from alight.frames import conjugate, direction, rotate, yaw_of
from alight.messages import Command, RangeReading, Telemetry
from alight.perception.camera import Image
from alight.sim.emulators.emulator import Emulator, Every, Reach
from alight.vehicles.options import read_options
from alight.vehicles.ros2.graph import Graph
from alight.vehicles.ros2.options import Ros2Options
from alight.vehicles.ros2.outputs import fill, fill_pose

CUSTOMARY_DOMAIN = 77
SAFE_DOMAINS = range(1, 101)
STATUS_PERIOD = 0.2
PLUMB_BOB_TERMS = 5


def _private_domain() -> int:
    ambient = os.environ.get("ROS_DOMAIN_ID", "").strip()
    return secrets.choice([domain for domain in SAFE_DOMAINS if str(domain) != ambient])


class Ros2Emulator(Emulator):
    """With `private`, it is the operator too, and calls for the take-off."""

    def __init__(self, mission: Mission, seed: int, private: bool) -> None:
        super().__init__(mission, seed, private)
        isolation = {"isolated": True, "domain_id": _private_domain() if private else CUSTOMARY_DOMAIN}
        self.reach = Reach(f"/emulated_{secrets.token_hex(4)}" if private else "/emulated", options=isolation)
        self._options = names = read_options(Ros2Options, mission).model_copy(update=isolation)
        self._graph = graph = Graph("driver", self.reach.link, names)
        self._calls: deque[Callable[[], None]] = deque()
        """What ROS's thread wants done to the world, which only the emulator's own thread may touch."""
        self._odometry = graph.publisher(Odometry, names.odom)
        self._imu = graph.publisher(Imu, names.imu)
        self._images = graph.publisher(ImageMessage, names.image)
        self._battery = graph.publisher(BatteryState, names.battery_state)
        self._armed = graph.publisher(Bool, names.armed, latched=True)
        self._manual = graph.publisher(Bool, names.manual, latched=True)
        self._ranges = {
            sensor: graph.publisher(Range, topic) for sensor, topic in names.range_topics(mission).items()
        }
        self._camera_info = graph.publisher(CameraInfo, names.camera_info, latched=True)
        self._camera_info.publish(_camera_info(mission))
        graph.subscribe(TwistStamped if names.stamped else Twist, names.cmd_vel, self._follow)
        graph.serve(SetBool, names.arm, self._arm)
        graph.serve(Trigger, names.stop_motors, self._stop_motors)
        self._operator = graph.client(Trigger, names.take_off.replace("~", "alight")) if private else None
        self._status = Every(STATUS_PERIOD)
        self._heading = 0.0
        self._pilot_flies = False
        self._was_armed: bool | None = None

    def exchange(self) -> None:
        while self._calls:
            self._calls.popleft()()
        readings = self.world.read()
        for sample in readings.telemetry:
            self._publish_odometry(sample)
        for reading in readings.ranges:
            self._publish_range(reading)
        if self._was_armed != self.world.armed:
            self._was_armed = self.world.armed
            self._armed.publish(Bool(data=self.world.armed))
        if self._status.due(self.world.time):
            self._battery.publish(BatteryState(percentage=float(self.world.battery.charge), present=True))
            if self.world.armed:
                self._operator = None
            elif self._operator and self._operator.service_is_ready():
                self._operator.call_async(Trigger.Request())

    def show(self, image: Image, exposed_at: float) -> None:
        height, width = image.shape
        message = ImageMessage(height=height, width=width, step=width, encoding="mono8")
        message.data = array.array("B", image.tobytes())
        self._images.publish(self._stamped(message, "camera", exposed_at))

    def take_over(self) -> None:
        """As a pilot would."""
        self._pilot_flies = True
        self._manual.publish(Bool(data=True))

    def close(self) -> None:
        self._graph.close()

    def _follow(self, message: Any) -> None:
        self._calls.append(self.note_setpoint)
        twist = message.twist if self._options.stamped else message
        velocity = complex(twist.linear.x, twist.linear.y)
        if self._options.command_frame == "body":
            velocity *= direction(self._heading)
        if not self._pilot_flies:
            command = Command((velocity.real, velocity.imag), None, twist.linear.z, twist.angular.z)
            self._calls.append(partial(self.world.send, command))

    def _arm(self, request: SetBool.Request) -> tuple[bool, str]:
        if request.data:
            self._calls.append(self.world.arm)
            return True, "armed"
        return self._stop_motors(request) if self.world.airframe.landed else (False, "not landed")

    def _stop_motors(self, _request: Any) -> tuple[bool, str]:
        self._calls.append(self.world.stop_motors)
        return True, "stopped"

    def _publish_odometry(self, sample: Telemetry) -> None:
        self._heading = yaw_of(sample.world_from_body)
        if sample.specific_force:
            felt = self._stamped(Imu(), "base_link", sample.time)
            fill(felt.linear_acceleration, sample.specific_force)
            self._imu.publish(felt)
        message = self._stamped(Odometry(child_frame_id="base_link"), "odom", sample.time)
        fill_pose(message.pose.pose, sample.position, sample.world_from_body)
        in_body = self._options.twist_frame == "body"
        velocity = rotate(conjugate(sample.world_from_body), sample.velocity) if in_body else sample.velocity
        fill(message.twist.twist.linear, velocity)
        self._odometry.publish(message)

    def _publish_range(self, reading: RangeReading) -> None:
        if publisher := self._ranges.get(reading.sensor):
            publisher.publish(self._stamped(Range(range=float(reading.distance)), "range", reading.time))

    def _stamped(self, message: Any, frame: str, time: float) -> Any:
        return self._graph.stamped(message, frame, age=self.now() - time)


def _camera_info(mission: Mission) -> CameraInfo:
    lens = mission.camera.calibration
    rational = "rational_polynomial" if len(lens.distortion) > PLUMB_BOB_TERMS else "plumb_bob"
    return CameraInfo(
        width=lens.width,
        height=lens.height,
        k=[lens.fx, 0.0, lens.cx, 0.0, lens.fy, lens.cy, 0.0, 0.0, 1.0],
        distortion_model="equidistant" if lens.model == "fisheye" else rational,
        d=list(lens.distortion),
    )
