"""What both simulated cameras are given: the scene's fixed look, and the motion during one frame."""

from collections.abc import Callable
from dataclasses import dataclass

from alight.frames import ZERO, Pose, Vec3, add, from_rotation_vector, multiply, scale


@dataclass(frozen=True, slots=True)
class Imaging:
    exposure_time: float = 0.002
    readout_time: float = 0.0
    """From the top row to the bottom row of a rolling shutter. Zero is a global shutter."""
    noise: float = 3.0
    """Standard deviation, in grey levels."""
    gamma: float = 2.2
    deck_size: float = 1.2
    shadow: bool = False
    """A hard shadow lies across the pad."""
    foreign_tags: bool = False
    """Other tags travel beside the deck. One of them is a copy of the pad's largest."""


@dataclass(frozen=True, slots=True)
class Exposure:
    """The middle of the exposure of the middle row. Velocities are in the world, and the ground is z = 0."""

    world_from_camera: Pose
    world_from_pad: Pose
    velocity: Vec3 = ZERO
    angular_velocity: Vec3 = ZERO
    pad_velocity: Vec3 = ZERO
    pad_angular_velocity: Vec3 = ZERO
    vibration: Callable[[float], Vec3] | None = None
    """The camera's further turn, as a rotation vector in its own frame, some seconds after this instant."""

    def camera_at(self, delay: float) -> Pose:
        """`world_from_camera`, vibration included, `delay` seconds later."""
        pose = _carried(self.world_from_camera, self.velocity, self.angular_velocity, delay)
        if self.vibration is None:
            return pose
        return Pose(pose.position, multiply(pose.rotation, from_rotation_vector(self.vibration(delay))))

    def pad_at(self, delay: float) -> Pose:
        return _carried(self.world_from_pad, self.pad_velocity, self.pad_angular_velocity, delay)


def _carried(pose: Pose, velocity: Vec3, angular_velocity: Vec3, delay: float) -> Pose:
    if not delay:
        return pose
    turn = from_rotation_vector(scale(angular_velocity, delay))
    return Pose(add(pose.position, scale(velocity, delay)), multiply(turn, pose.rotation))
