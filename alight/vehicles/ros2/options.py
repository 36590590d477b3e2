"""The names and conventions of a ROS 2 vehicle, as `vehicle.options`."""

from typing import Any, Literal

from alight.configs.fields import Section, setting
from alight.configs.settings import Settings
from alight.errors import InputError

NAME = r"(~/|/)?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*"


def _name(default: str, sentence: str) -> Any:
    return setting(default, "", sentence, pattern=f"^{NAME}$", max_length=200)


class Ros2Options(Section):
    odom: str = _name("odom", "In: nav_msgs/Odometry.")
    image: str = _name("image_raw", "In: sensor_msgs/Image.")
    camera_info: str = _name("camera_info", "In: sensor_msgs/CameraInfo.")
    battery_state: str = _name("battery_state", "In: sensor_msgs/BatteryState.")
    imu: str = _name("imu", "In: sensor_msgs/Imu, whose accelerometer feels the touchdown.")
    ranges: str = setting(
        "range", "", "In: sensor_msgs/Range, one name a range finder.", pattern=f"^{NAME}(, *{NAME})*$"
    )
    armed: str = _name("armed", "In: std_msgs/Bool, true while the motors run.")
    manual: str = _name("manual", "In: std_msgs/Bool, true while a pilot or a failsafe is flying.")
    cmd_vel: str = _name("cmd_vel", "Out: geometry_msgs/Twist or TwistStamped.")
    pad_pose: str = _name("~/pad_pose", "Out: geometry_msgs/PoseStamped.")
    state: str = _name("~/state", "Out: std_msgs/String.")
    take_off: str = _name("~/take_off", "Served: std_srvs/Trigger.")
    land: str = _name("~/land", "Served: std_srvs/Trigger.")
    abort: str = _name("~/abort", "Served: std_srvs/Trigger.")
    arm: str = _name("arm", "Called: std_srvs/SetBool.")
    stop_motors: str = _name("stop_motors", "Called: std_srvs/Trigger.")

    stamped: bool = setting(False, "", "Publish TwistStamped, not Twist.")
    command_frame: Literal["body", "world"] = setting("body", "", "The axes of `cmd_vel`.")
    twist_frame: Literal["body", "world"] = setting("body", "", "The axes of the odometry's twist.")
    autostart: bool = setting(False, "", "Take off without waiting for the `take_off` service.")
    max_speed: float = setting(5.0, "m/s", "The fastest that the vehicle flies.", gt=0, le=40)
    land_detector_speed: float = setting(
        1.5, "m/s", "The fastest deck on which it agrees to disarm.", ge=0, le=40
    )
    domain_id: int | None = setting(None, "", "Unset: ROS_DOMAIN_ID.", ge=0, le=232)
    isolated: bool = setting(False, "", "Use shared memory only, as the emulator does.")

    def range_topics(self, settings: Settings) -> dict[int, str]:
        """By index into the mission's range finders."""
        sensors = range(len(settings.rangefinders))
        topics = [name.strip() for name in self.ranges.split(",")]
        if len(topics) < len(sensors):
            raise InputError(f"vehicle.options.ranges: name a topic for each of {len(sensors)} range finders")
        return dict(zip(sensors, topics, strict=False))
