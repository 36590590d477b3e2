"""The node against a real rclpy, with a hand-driven stand-in for a vehicle's driver. `.ci/ros` runs these."""

import array
import math
import os
import secrets
import signal
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import BatteryState, CameraInfo, Image, Imu, Range
from std_msgs.msg import Bool, String
from std_srvs.srv import SetBool, Trigger

from alight.configs.loading import load_mission
from alight.errors import FlightError, InputError
from alight.frames import ZERO
from alight.messages import Authority, Command, Decision, Order, PadEstimate, Request, VehicleState
from alight.vehicles.ros2 import vehicle as ros2_vehicle
from alight.vehicles.ros2.graph import Graph
from alight.vehicles.ros2.options import Ros2Options
from alight.vehicles.ros2.vehicle import Ros2
from tests.vehicles.parrot.bench import command_until, engage, wait_until

pytestmark = pytest.mark.slow

ISOLATION = {"isolated": True, "domain_id": 78}


class Driver:
    """A vehicle that stands facing north, and reports 1 m/s along its nose."""

    def __init__(self, stack):
        self.stack, self.namespace = stack, f"/test_{secrets.token_hex(4)}"
        self.graph = stack.enter_context(closing(Graph("driver", self.namespace, Ros2Options(**ISOLATION))))
        self.node = self.graph.node
        self.odometry = Odometry(child_frame_id="base_link")
        self.odometry.header.frame_id = "odom"
        self.odometry.pose.pose.orientation.w = self.odometry.pose.pose.orientation.z = math.sqrt(0.5)
        self.odometry.twist.twist.linear.x = 1.0

    def stream(self, topic, message, quality=qos_profile_sensor_data):
        publisher = self.node.create_publisher(type(message), topic, quality)
        self.node.create_timer(0.03, lambda: publisher.publish(message))
        return message

    def listen(self, kind, topic):
        heard = []
        self.graph.subscribe(kind, topic, heard.append, depth=50)
        return heard

    def call(self, service):
        client = self.node.create_client(Trigger, service)
        assert client.wait_for_service(10)
        return client.call(Trigger.Request(), 10)

    def connect(self, overrides=None, **options):
        wiring = {"vehicle.link": self.namespace, "vehicle.options": ISOLATION | options}
        vehicle = Ros2(load_mission("ros2", wiring | (overrides or {})), time.monotonic)
        self.stream(options.get("odom", "odom").lstrip("/"), self.odometry)
        self.stack.enter_context(closing(vehicle)).open()
        return vehicle


@pytest.fixture
def driver():
    with ExitStack() as stack:
        yield Driver(stack)


def levels(vehicle):
    return {(finding.subject, finding.level) for finding in vehicle.inspect()}


def next_sample(vehicle, condition=lambda _: True):
    return command_until(vehicle, None, condition)


def test_twists_are_along_the_nose_both_ways_and_end_with_one_stop(driver):
    heard = driver.listen(Twist, "cmd_vel")
    vehicle = driver.connect()
    assert next_sample(vehicle).velocity == pytest.approx((0, 1, 0))
    assert not heard
    wait_until(lambda: heard, lambda: vehicle.send(Command((2, 0), None, 0.5, -0.25)))
    linear = heard[0].linear
    assert (linear.x, linear.y, linear.z, heard[0].angular.z) == pytest.approx((0, -2, 0.5, -0.25))
    wait_until(lambda: heard[-1] == Twist())
    time.sleep(0.5)
    assert heard.count(Twist()) == 1


def test_other_names_and_frames(driver):
    heard = driver.listen(TwistStamped, "px4/setpoint")
    names = {"odom": "/px4/odom", "cmd_vel": "px4/setpoint"}
    vehicle = driver.connect(**names, stamped=True, command_frame="world", twist_frame="world")
    assert next_sample(vehicle).velocity == (1, 0, 0)
    wait_until(lambda: heard, lambda: vehicle.send(Command((2, 0))))
    assert (heard[0].header.frame_id, heard[0].twist.linear.x) == ("odom", 2)


def test_services_become_orders_and_the_mission_is_published(driver):
    vehicle = driver.connect()
    assert vehicle.capabilities.waits_for_start
    assert not driver.call("alight/take_off").success
    vehicle.announce(Decision("preflight"))
    assert all(driver.call(f"alight/{name}").success for name in ("take_off", "land", "abort"))
    assert [vehicle.read().order for _ in range(4)] == [Order.START, Order.LAND, Order.ABORT, None]

    vehicle.announce(Decision("airborne.track.follow"))
    wait_until(lambda: driver.graph.is_published("alight/state"))
    states = driver.listen(String, "alight/state")
    assert wait_until(lambda: states) == [String(data="airborne.track.follow")]  # Even to a latecomer.


def test_the_pad_pose_is_in_the_odometrys_frame_wherever_the_flight_began(driver):
    driver.odometry.pose.pose.position.x, driver.odometry.twist.twist.linear.x = 100.0, 0.0
    vehicle, poses = driver.connect(), driver.listen(PoseStamped, "alight/pad_pose")
    sample = next_sample(vehicle)
    state = VehicleState(sample.time, (3, 0, 2), ZERO, sample.world_from_body, math.pi / 2)
    decision = Decision("", vehicle=state, pad=PadEstimate((4, 1, 0.5), ZERO, ZERO, math.pi, 0, 0, 0, 0, 0))
    wait_until(lambda: poses, lambda: vehicle.announce(decision))
    position = poses[0].pose.position
    assert (position.x, position.y, position.z) == pytest.approx((101, 1, -1.5))
    assert (poses[0].header.frame_id, poses[0].pose.orientation.z) == ("odom", 1)


def test_the_driver_has_the_last_word_on_its_motors_and_a_pilot_on_everything(driver):
    calls, manual = [], driver.stream("manual", Bool())
    driver.graph.serve(SetBool, "arm", lambda request: (calls.append(request.data) or request.data, ""))
    heard = driver.listen(Twist, "cmd_vel")
    vehicle = driver.connect()
    wait_until(lambda: ("motors", "warning") not in levels(vehicle))
    engage(vehicle)
    assert command_until(vehicle, Command(request=Request.DISARM), lambda _: calls.count(False) > 1).armed

    manual.data = True
    command_until(vehicle, Command((1, 0)), lambda sample: sample.authority is Authority.TAKEN)
    manual.data = False
    time.sleep(0.3)
    heard.clear()
    until = time.monotonic() + 0.5
    command_until(vehicle, Command((1, 0), request=Request.ENGAGE), lambda sample: sample.time > until)
    assert not heard
    vehicle.announce(Decision("handed_over"))
    assert not driver.call("alight/take_off").success


def test_a_takeover_too_brief_for_the_odometry_to_show_is_final_and_gets_no_stop(driver):
    manual, heard = driver.graph.publisher(Bool, "manual", latched=True), driver.listen(Twist, "cmd_vel")
    vehicle = driver.connect()
    engage(vehicle)
    driver.odometry.pose.pose.position.x = math.nan
    time.sleep(0.1)
    vehicle.send(Command((1, 0)))
    heard.clear()
    manual.publish(Bool(data=True))
    time.sleep(0.5)
    manual.publish(Bool(data=False))
    time.sleep(0.1)
    driver.odometry.pose.pose.position.x = 0.0
    next_sample(vehicle, lambda sample: sample.authority is Authority.TAKEN)
    assert Twist() not in heard


def test_a_callback_that_raises_does_not_cost_the_stop(driver):
    heard, vehicle, raised = driver.listen(Twist, "cmd_vel"), driver.connect(), []
    driver.stream("trouble", Bool())
    vehicle._graph.subscribe(Bool, "trouble", lambda _: raised.append(True) or 1 / 0)
    wait_until(lambda: raised and heard, lambda: vehicle.send(Command((1, 0))))
    wait_until(lambda: heard[-1] == Twist())


def test_a_driver_with_only_odometry_flies_and_is_disarmed_only_once_the_descent_stalls(driver):
    vehicle = driver.connect()
    assert {("cmd_vel", "failure"), ("motors", "failure"), ("camera_info", "warning")} <= levels(vehicle)
    assert engage(vehicle).battery is None
    driver.odometry.twist.twist.linear.z = -0.5
    pressing, until = Command(climb_rate=-0.5, request=Request.DISARM), time.monotonic() + 1
    assert command_until(vehicle, pressing, lambda sample: sample.time > until).armed
    driver.odometry.twist.twist.linear.z = 0.0
    assert command_until(vehicle, pressing, lambda sample: not sample.armed).landed


def test_jumps_are_counted_and_nonsense_is_dropped(driver):
    vehicle = driver.connect()
    before = next_sample(vehicle).reset_count
    driver.odometry.pose.pose.position.x = math.nan
    time.sleep(0.2)
    driver.odometry.pose.pose.position.x = 50.0
    seen = []
    command_until(vehicle, None, lambda sample: seen.append(sample) or sample.position[0] == 50)
    assert {sample.position[0] for sample in seen} <= {0, 50}
    assert seen[-1].reset_count == before + 1


def test_an_accelerometer_joins_the_odometry(driver):
    driver.stream("imu", Imu()).linear_acceleration.z = 8.0
    assert next_sample(driver.connect(), lambda sample: sample.specific_force).specific_force == (0, 0, 8)


def test_an_accelerometer_that_says_it_measures_nothing_is_left_out(driver):
    driver.stream("imu", Imu()).linear_acceleration_covariance[0] = -1.0
    vehicle, seen, until = driver.connect(), [], time.monotonic() + 2
    next_sample(vehicle, lambda sample: seen.append(sample.specific_force) or sample.time > until)
    assert set(seen) == {None}


def test_batteries_as_drivers_really_fill_them_and_ranges(driver):
    battery = driver.stream("battery_state", BatteryState())
    driver.stream("lidar", Range(range=2.5))
    vehicle = driver.connect({"rangefinders": [{"source": "vehicle"}]}, ranges="lidar")
    reading = wait_until(lambda: vehicle.read().ranges)[0]
    assert (reading.sensor, reading.distance) == (0, 2.5)
    assert next_sample(vehicle).battery is None
    for percentage, share in [(0.5, 0.5), (math.nan, None), (25.0, 0.25), (1.0, 0.01), (0.0, 0.0)]:
        battery.percentage = percentage
        next_sample(vehicle, lambda sample, share=share: sample.battery == share)


@pytest.mark.parametrize("quality", [1, qos_profile_sensor_data], ids=["reliable", "best effort"])
def test_colour_images_arrive_grey_over_the_publishers_quality_of_service(driver, quality):
    pixels = array.array("B", [0, 0, 255] * 640 * 480)
    image = driver.stream(
        "image_raw", Image(width=640, height=480, step=1920, encoding="bgr8", data=pixels), quality
    )
    camera = driver.connect().open_camera()
    assert (wait_until(lambda: camera.newest(0.1)).image == 76).all()
    offered, asked = (
        wait_until(lambda find=find: find(driver.graph.resolve("image_raw")))[0].qos_profile.reliability
        for find in (driver.node.get_publishers_info_by_topic, driver.node.get_subscriptions_info_by_topic)
    )
    assert asked == offered
    image.encoding = "32FC1"
    wait_until(lambda: "32FC1" in (camera.fault or ""))


def test_camera_info_is_held_against_the_missions_calibration(driver):
    lens = load_mission("ros2").camera.calibration
    matrix = [lens.fx, 0.0, lens.cx, 0.0, lens.fy, lens.cy, 0.0, 0.0, 1.0]
    info = CameraInfo(width=lens.width, height=lens.height, k=matrix, distortion_model="plumb_bob")
    driver.stream("camera_info", info)
    vehicle = driver.connect()
    for focal_length, level in [(lens.fx, "ok"), (1.1 * lens.fx, "failure"), (0, "warning")]:
        info.k[0] = focal_length
        wait_until(lambda level=level: ("camera_info", level) in levels(vehicle))


def test_north_east_down_odometry_is_refused(driver):
    driver.odometry.header.frame_id = "odom_ned"
    with pytest.raises(FlightError, match="z up"):
        driver.connect()


def test_no_odometry_and_bad_names_are_clear_errors(driver, monkeypatch):
    monkeypatch.setattr(ros2_vehicle, "CONNECT_TIMEOUT", 0.1)
    with pytest.raises(FlightError, match="no odometry on /elsewhere/odom"):
        driver.connect({"vehicle.link": "/elsewhere"})
    with pytest.raises(InputError, match="not a ROS namespace"):
        driver.connect({"vehicle.link": "udpin:127.0.0.1:14540"})
    with pytest.raises(InputError, match="options: cmd_vel"):
        driver.connect(cmd_vel="two words")


def internet_sockets():
    ours = set()
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            ours.add(str(descriptor.readlink()))
    tables = [table for name in ("udp", "udp6", "tcp", "tcp6") if (table := Path("/proc/net", name)).exists()]
    return ours & {f"socket:[{row.split()[9]}]" for table in tables for row in table.read_text().splitlines()}


@pytest.mark.skipif(not Path("/proc/net/udp").exists(), reason="needs Linux")
def test_isolation_opens_no_network_socket_and_ctrl_c_leaves_the_node_running(driver):
    vehicle = driver.connect()
    assert not internet_sockets()
    with pytest.raises(KeyboardInterrupt):
        os.kill(os.getpid(), signal.SIGINT)
        threading.Event().wait(5)
    since = time.monotonic()
    next_sample(vehicle, lambda sample: sample.time > since)
