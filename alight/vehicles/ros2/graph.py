"""One node with a context and a thread of its own, so that it shares nothing with the program around it."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rclpy.context import Context
from rclpy.duration import Duration
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from alight.errors import InputError
from alight.vehicles.ros2.options import Ros2Options

SPIN_PERIOD = 0.1
PROFILE = str(Path(__file__).with_name("shared_memory.xml"))
ISOLATION = {
    "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
    "FASTDDS_DEFAULT_PROFILES_FILE": PROFILE,
    # The name before Kilted. Kilted prints a warning about it, which is better than a guess at the version.
    "FASTRTPS_DEFAULT_PROFILES_FILE": PROFILE,
    # Any narrower range makes ROS add a UDP transport of its own.
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
}
OTHER_ROUTES = (
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS2_EASY_MODE",
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_ENVIRONMENT_FILE",
    "SKIP_DEFAULT_XML_FILE",
)

log = logging.getLogger(__name__)
_isolations_used: set[bool] = set()


def _choose_transport(isolated: bool) -> None:
    """DDS reads its settings once in the life of a process, so the first choice is the only one."""
    if _isolations_used - {isolated}:
        raise InputError("one process cannot fly both an emulated and a real ROS 2 vehicle")
    _isolations_used.add(isolated)
    if isolated:
        os.environ.update(ISOLATION)
        for variable in OTHER_ROUTES:
            os.environ.pop(variable, None)


class Graph:
    def __init__(self, name: str, namespace: str, options: Ros2Options) -> None:
        _choose_transport(options.isolated)
        self._isolated = options.isolated
        # Not rclpy.init: its signal handlers would take the link down at Ctrl-C, which must start a landing.
        self._context = Context()
        self._context.init([], initialize_logging=False, domain_id=options.domain_id)
        try:
            self.node = Node(
                name,
                context=self._context,
                namespace=namespace,
                enable_rosout=False,
                start_parameter_services=False,
            )
        except InvalidNamespaceException as error:
            self._context.shutdown()
            raise InputError(
                f"vehicle.link: {namespace!r} is not a ROS namespace, such as / or /drone"
            ) from error
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._spin, name="ros2", daemon=True)
        self._thread.start()

    def resolve(self, name: str) -> str:
        """In isolation even an absolute name stays inside the namespace."""
        return self.node.resolve_topic_name(name.lstrip("/") if self._isolated else name)

    def is_published(self, topic: str) -> bool:
        return self.node.count_publishers(self.resolve(topic)) > 0

    def subscribe(self, kind: type, topic: str, receive: Callable[[Any], None], depth: int = 1) -> None:
        """Asks for as much as the publishers offer: more would match none, and less drops large images."""
        offers = [info.qos_profile for info in self.node.get_publishers_info_by_topic(self.resolve(topic))]
        reliable = offers and all(offer.reliability == ReliabilityPolicy.RELIABLE for offer in offers)
        latched = offers and all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers)
        quality = QoSProfile(
            depth=depth,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
        self.node.create_subscription(kind, self.resolve(topic), receive, quality)

    def publisher(self, kind: type, topic: str, latched: bool = False) -> Any:
        durability = DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE
        return self.node.create_publisher(
            kind, self.resolve(topic), QoSProfile(depth=1, durability=durability)
        )

    def serve(self, kind: type, service: str, answer: Callable[[Any], tuple[bool, str]]) -> None:
        """For Trigger and SetBool, whose responses are both a success flag and a message."""

        def respond(request: Any, response: Any) -> Any:
            response.success, response.message = answer(request)
            return response

        self.node.create_service(kind, self.resolve(service), respond)

    def client(self, kind: type, service: str) -> Any:
        return self.node.create_client(kind, self.resolve(service))

    def stamped(self, message: Any, frame: str, age: float = 0.0) -> Any:
        message.header.stamp = (self.node.get_clock().now() - Duration(seconds=age)).to_msg()
        message.header.frame_id = frame
        return message

    def close(self) -> None:
        self._closing.set()
        self._executor.wake()
        self._thread.join()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def _spin(self) -> None:
        while not self._closing.is_set():
            try:
                self._executor.spin_once(SPIN_PERIOD)
            except Exception as error:  # This thread also stops the vehicle when commands cease.
                log.warning("A ROS message could not be handled: %r", error)
                self._closing.wait(SPIN_PERIOD / 10)
