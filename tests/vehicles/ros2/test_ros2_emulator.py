import os

import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Image
from std_srvs.srv import SetBool

from alight.frames import direction, horizontal, yaw_of
from alight.vehicles.ros2.graph import Graph
from alight.vehicles.ros2.options import Ros2Options
from tests.vehicles.parrot.bench import emulating, wait_until

pytestmark = pytest.mark.slow


def test_a_plain_node_flies_it_and_it_will_not_disarm_in_the_air(request, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", "5")
    monkeypatch.setenv("ROS_DISCOVERY_SERVER", "127.0.0.1:1")
    with emulating("ros2", {"vehicle.options.cmd_vel": "/robot/cmd_vel"}, video=True) as emulator:
        assert emulator.reach.options["domain_id"] != 5
        assert "ROS_DISCOVERY_SERVER" not in os.environ
        graph = Graph("client", emulator.reach.link, Ros2Options(**emulator.reach.options))
        request.addfinalizer(graph.close)
        node, odometry, images = graph.node, [], []
        node.create_subscription(Odometry, "odom", odometry.append, 1)
        node.create_subscription(Image, "image_raw", images.append, 1)
        velocity, arm = node.create_publisher(Twist, "robot/cmd_vel", 1), node.create_client(SetBool, "arm")
        assert arm.wait_for_service(10)
        assert arm.call(SetBool.Request(data=True), 10).success

        twist = Twist()
        twist.linear.y, twist.linear.z = 1.0, 0.5
        wait_until(
            lambda: odometry and odometry[-1].pose.pose.position.z > 1.5, lambda: velocity.publish(twist)
        )
        truth, reported = emulator.world.truth(), odometry[-1].twist.twist.linear
        along_nose = horizontal(truth.velocity) / direction(yaw_of(truth.world_from_body.rotation))
        assert along_nose == pytest.approx(1j, abs=0.3)
        assert (reported.x, reported.y, reported.z) == pytest.approx((0, 1, 0.5), abs=0.3)
        assert (images[-1].encoding, len(images[-1].data)) == ("mono8", 640 * 480)
        assert not arm.call(SetBool.Request(data=False), 10).success
        assert node.count_subscribers("/robot/cmd_vel") == 0
