"""The real vehicles that `vehicle.kind` can name."""

from importlib.util import find_spec

from alight.errors import InputError
from alight.plugins import find_class
from alight.vehicles.vehicle import Vehicle

ENTRY_POINT_GROUP = "alight.vehicles"
BUILT_IN = {
    "px4": "alight.vehicles.mavlink.px4:Px4",
    "ardupilot": "alight.vehicles.mavlink.ardupilot:ArduPilot",
    "bebop": "alight.vehicles.bebop.vehicle:Bebop",
    "ardrone": "alight.vehicles.ardrone.vehicle:ArDrone",
    "ros2": "alight.vehicles.ros2.vehicle:Ros2",
}
_MAVLINK = (("pymavlink", "serial"), 'in a clone of alight, run: pip install ".[mavlink]"')
_NEEDS = {
    "px4": _MAVLINK,
    "ardupilot": _MAVLINK,
    "bebop": (("pyparrot", "zeroconf"), 'in a clone of alight, run: pip install ".[bebop]"'),
    "ros2": (("rclpy",), "install ROS 2, and source its setup.bash in this shell"),
}


def require_libraries(kind: str) -> None:
    modules, remedy = _NEEDS.get(kind, ((), ""))
    for module in modules:
        if find_spec(module) is None:
            raise InputError(f"vehicle.kind: '{kind}' needs the module {module}; {remedy}")


def find_vehicle(kind: str) -> type[Vehicle]:
    require_libraries(kind)
    return find_class("vehicle.kind", kind, BUILT_IN, ENTRY_POINT_GROUP, base=Vehicle)
