"""What the node publishes: velocity commands, the pad's pose and the mission's state."""

import threading
from typing import Any

from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from std_msgs.msg import String

from alight.frames import Quaternion, Vec3, add, direction, from_euler, scale, subtract
from alight.messages import Command, Decision, PadEstimate, Telemetry, VehicleState
from alight.vehicles.ros2.graph import Graph
from alight.vehicles.ros2.options import Ros2Options
from alight.vehicles.vehicle import Clock

COMMAND_LASTS = 0.25
"""Many drivers fly their last Twist for ever, so one not renewed in this time is replaced by a stop."""
POSE_PERIOD = 0.05


def fill(message: Any, vector: Vec3) -> None:
    message.x, message.y, message.z = map(float, vector)


def fill_pose(message: Any, position: Vec3, rotation: Quaternion) -> None:
    fill(message.position, position)
    fill(message.orientation, rotation[1:])
    message.orientation.w = float(rotation[0])


class Outputs:
    def __init__(self, graph: Graph, options: Ros2Options, clock: Clock) -> None:
        self.world_frame = self.body_frame = ""
        self._graph = graph
        self._options = options
        self._clock = clock
        self._velocity = graph.publisher(TwistStamped if options.stamped else Twist, options.cmd_vel)
        self._pad_pose = graph.publisher(PoseStamped, options.pad_pose)
        self._state = graph.publisher(String, options.state, latched=True)
        self._commanding = threading.Lock()
        self._commanded_at: float | None = None
        self._silenced = False
        self._posed_at = clock()
        self._mode = ""
        graph.node.create_timer(COMMAND_LASTS / 2, lambda: self.stop_if_older(COMMAND_LASTS))

    @property
    def is_heard(self) -> bool:
        return self._velocity.get_subscription_count() > 0

    def command(self, command: Command, heading: float) -> None:
        velocity = complex(*command.velocity or (0.0, 0.0))
        if self._options.command_frame == "body":
            velocity /= direction(heading)
        twist = Twist()
        fill(twist.linear, (velocity.real, velocity.imag, command.climb_rate))
        twist.angular.z = float(command.yaw_rate)
        with self._commanding:
            self._commanded_at = self._clock()
            self._publish(twist)

    def stop_if_older(self, age: float) -> None:
        with self._commanding:
            if self._commanded_at is not None and self._clock() - self._commanded_at >= age:
                self._commanded_at = None
                self._publish(Twist())

    def fall_silent(self) -> None:
        """For good. Not even a stop may be sent over a pilot's own commands."""
        self._silenced = True

    def announce(self, decision: Decision, odometry: Telemetry) -> None:
        if decision.mode != self._mode:
            self._mode = decision.mode
            self._state.publish(String(data=decision.mode))
        if decision.pad and decision.vehicle and self._clock() - self._posed_at >= POSE_PERIOD:
            self._posed_at = self._clock()
            self._pad_pose.publish(self._pose_of(decision.pad, decision.vehicle, odometry))

    def _publish(self, twist: Twist) -> None:
        if self._silenced:
            return
        if self._options.stamped:
            frame = self.body_frame if self._options.command_frame == "body" else self.world_frame
            self._velocity.publish(self._graph.stamped(TwistStamped(twist=twist), frame))
        else:
            self._velocity.publish(twist)

    def _pose_of(self, pad: PadEstimate, vehicle: VehicleState, odometry: Telemetry) -> PoseStamped:
        """The core's world starts at the take-off point, and the odometry's wherever it likes."""
        body = add(odometry.position, scale(odometry.velocity, vehicle.time - odometry.time))
        position = add(body, subtract(pad.position, vehicle.position))
        message = self._graph.stamped(PoseStamped(), self.world_frame)
        fill_pose(message.pose, position, from_euler(0.0, 0.0, pad.yaw))
        return message
