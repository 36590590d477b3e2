"""The `alight` node: odometry and images in, velocity out, and three services for the operator."""

import math
import threading
import time
from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState, CameraInfo, Imu, Range
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from alight.configs.settings import Settings
from alight.errors import FlightError
from alight.frames import Vec3, yaw_of
from alight.messages import (
    Authority,
    Capabilities,
    Command,
    Decision,
    Order,
    RangeReading,
    Readings,
    Request,
    Telemetry,
)
from alight.vehicles.options import read_options
from alight.vehicles.ros2.camera import TopicCamera, compare_calibration
from alight.vehicles.ros2.graph import Graph
from alight.vehicles.ros2.motors import Motors
from alight.vehicles.ros2.odometry import BELIEVABLE_AGE, OdometryReader, as_vector, seconds
from alight.vehicles.ros2.options import Ros2Options
from alight.vehicles.ros2.outputs import Outputs
from alight.vehicles.sender_clock import SenderClock
from alight.vehicles.vehicle import Camera, Clock, Finding, Vehicle, drain

CONNECT_TIMEOUT = 8.0
DISCOVERY_PAUSE = 0.5
SAMPLES_KEPT = 256
FORCES_KEPT = 32
STALLED_DESCENT = 0.2
STALLED_SPEED = 0.1
STALLED_FOR = 0.7
FULL_CHARGE_MARGIN = 1.5
NOT_MEASURED = -1


class Ros2(Vehicle):
    must_state = tuple(name for name in Vehicle.must_state if name != "camera.source")

    def __init__(self, settings: Settings, clock: Clock) -> None:
        super().__init__(settings, clock)
        self._options = options = read_options(Ros2Options, settings)
        self.capabilities = Capabilities(
            takes="velocity",
            max_speed=options.max_speed,
            command_delay=0.04,
            telemetry_period=1 / 30,
            land_detector_speed=options.land_detector_speed,
            waits_for_start=not options.autostart,
        )
        self._range_topics = options.range_topics(settings)
        self._odometry = OdometryReader(twist_in_body=options.twist_frame == "body")
        self._graph: Graph | None = None
        self._telemetry: deque[Telemetry] = deque(maxlen=SAMPLES_KEPT)
        self._ranges: deque[RangeReading] = deque(maxlen=SAMPLES_KEPT)
        self._orders: deque[Order] = deque(maxlen=SAMPLES_KEPT)
        self._forces: list[Vec3] = []
        self._heard = threading.Event()
        self._camera_info: CameraInfo | None = None
        self._battery: float | None = None
        self._full_charge = 1.0
        self._authority = Authority.AVAILABLE
        self._running = self._engaged = self._manual = self._landed = False
        self._heading = self._climb_asked = self._moving_at = 0.0

    def open(self) -> None:
        options = self._options
        self._graph = graph = Graph("alight", self.settings.vehicle.link or "/", options)
        deadline = time.monotonic() + CONNECT_TIMEOUT
        while not graph.is_published(options.odom) and time.monotonic() < deadline:
            time.sleep(DISCOVERY_PAUSE / 10)
        # The other publishers must be known too, to match their quality of service.
        time.sleep(DISCOVERY_PAUSE)
        self._motors = Motors(graph, options, self.clock)
        self._outputs = Outputs(graph, options, self.clock)
        self._connect(graph)
        if not self._heard.wait(max(deadline - time.monotonic(), DISCOVERY_PAUSE)):
            topic = graph.resolve(options.odom)
            raise FlightError(
                f"no odometry on {topic}: check vehicle.link, vehicle.options.odom and the domain"
            )
        frames = (self._outputs.world_frame, self._outputs.body_frame)
        if any(frame.lower().endswith(("ned", "frd")) for frame in frames):
            raise FlightError(f"the odometry is in {' and '.join(frames)}; alight needs z up, as in REP 103")

    def _connect(self, graph: Graph) -> None:
        options = self._options
        graph.subscribe(Bool, options.manual, self._note_manual)
        graph.subscribe(CameraInfo, options.camera_info, partial(setattr, self, "_camera_info"))
        graph.subscribe(BatteryState, options.battery_state, self._note_battery)
        graph.subscribe(Imu, options.imu, self._note_force, depth=5)
        for sensor, topic in self._range_topics.items():
            graph.subscribe(Range, topic, partial(self._note_range, sensor, SenderClock()), depth=5)
        services = {Order.START: options.take_off, Order.LAND: options.land, Order.ABORT: options.abort}
        for order, service in services.items():
            graph.serve(Trigger, service, partial(self._take_order, order))
        graph.subscribe(Odometry, options.odom, self._note_odometry, depth=5)

    def read(self) -> Readings:
        order = self._orders.popleft() if self._orders else None
        return Readings(drain(self._telemetry), drain(self._ranges), order)

    def send(self, command: Command) -> None:
        if self._authority is Authority.TAKEN or self._manual:
            return
        self._engaged |= command.request is Request.ENGAGE
        self._climb_asked = command.climb_rate
        self._outputs.command(command, self._heading)
        if command.request:
            self._motors.obey(command.request, self._landed)

    def announce(self, decision: Decision) -> None:
        self._running = True
        if odometry := self._odometry.latest:
            self._outputs.announce(decision, odometry)

    def open_camera(self) -> Camera:
        assert self._graph
        return TopicCamera(self._graph, self._options.image, self.clock)

    def inspect(self) -> list[Finding]:
        findings = [compare_calibration(self._camera_info, self.settings.camera.calibration)]
        if not self._outputs.is_heard:
            kind = "TwistStamped" if self._options.stamped else "Twist"
            detail = f"nothing subscribes to {kind} on {self._options.cmd_vel}; see vehicle.options.stamped"
            findings.append(Finding("cmd_vel", "failure", detail))
        if self.settings.touchdown.motor_stop == "forced" and not self._motors.can_force_stop:
            detail = f"touchdown.motor_stop is forced, but there is no service {self._options.stop_motors}"
            findings.append(Finding("motors", "failure", detail))
        if not self._motors.can_arm:
            detail = f"no service {self._options.arm}, so the driver must start and stop them by itself"
            findings.append(Finding("motors", "warning", detail))
        if abs(age := self._odometry.least_age) > BELIEVABLE_AGE:
            detail = f"stamped {age:.2f} s before it arrives: it is late, or the clocks differ"
            findings.append(Finding("odometry", "warning", detail))
        return findings

    def close(self) -> None:
        graph, self._graph = self._graph, None
        if graph:
            if hasattr(self, "_outputs"):
                self._outputs.stop_if_older(0.0)
            graph.close()

    def _take_order(self, order: Order, _request: Any) -> tuple[bool, str]:
        if not self._running:
            return False, "the preflight check has not been passed and confirmed yet"
        if self._authority is Authority.TAKEN:
            return False, "a pilot has taken over"
        self._orders.append(order)
        return True, f"passed to the mission: {order}"

    def _note_manual(self, message: Bool) -> None:
        """A takeover after our first command is final, however brief, and even while no odometry comes."""
        self._manual = message.data
        if self._manual and self._engaged:
            self._authority = Authority.TAKEN
            self._outputs.fall_silent()

    def _note_battery(self, message: BatteryState) -> None:
        """Drivers leave an unknown charge at NaN or at zero, and some count to 100 where ROS says 1."""
        if message.percentage > FULL_CHARGE_MARGIN:
            self._full_charge = 100.0
        known = message.percentage > 0 or (message.percentage == 0 and self._battery is not None)
        self._battery = min(message.percentage / self._full_charge, 1.0) if known else None

    def _note_force(self, message: Imu) -> None:
        force = as_vector(message.linear_acceleration)
        if message.linear_acceleration_covariance[0] != NOT_MEASURED and math.isfinite(sum(force)):
            self._forces = [*self._forces[-FORCES_KEPT:], force]

    def _note_range(self, sensor: int, sensor_clock: SenderClock, message: Range) -> None:
        when = sensor_clock.when(seconds(message.header.stamp), self.clock())
        self._ranges.append(RangeReading(when, sensor, message.range))

    def _note_odometry(self, message: Odometry) -> None:
        sample = self._odometry.read(message, self.clock(), time.time())
        if sample is None:
            return
        self._outputs.world_frame, self._outputs.body_frame = message.header.frame_id, message.child_frame_id
        self._heading = yaw_of(sample.world_from_body)
        armed = self._motors.armed
        if self._authority is Authority.AVAILABLE and self._engaged and armed:
            self._authority = Authority.OURS
        if self._climb_asked > -STALLED_DESCENT or abs(sample.velocity[2]) > STALLED_SPEED:
            self._moving_at = sample.time
        self._landed = not armed or sample.time - self._moving_at > STALLED_FOR
        if forces := self._forces:  # Their mean, so that vibration is not taken for a jolt.
            x, y, z = (sum(axis) / len(forces) for axis in zip(*forces, strict=True))
            sample, self._forces = replace(sample, specific_force=(x, y, z)), []
        self._telemetry.append(
            replace(
                sample, armed=armed, landed=self._landed, authority=self._authority, battery=self._battery
            )
        )
        self._heard.set()
