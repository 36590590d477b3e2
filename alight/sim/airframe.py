"""The interface between the simulated world and a vehicle in it. Plug-ins subclass `Airframe`.

An airframe is the aircraft in free flight, with its own inner loop. The world does the rest alike for all:
wind, sensor errors, delays, arming, the battery, the camera, contact and scoring.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from random import Random

from alight.configs.mission import Mission
from alight.configs.vehicle import SIMULATED_KINDS
from alight.errors import InputError
from alight.frames import Quaternion, Vec3
from alight.messages import Capabilities, Command
from alight.plugins import find_class
from alight.sim.body import Hull, RigidBody
from alight.vehicles.registry import BUILT_IN as REAL_VEHICLES

AIRFRAMES = {
    "quadrotor": "alight.sim.quadrotor:Quadrotor",
    "flapper": "alight.sim.flapper.vehicle:Flapper",
}


@dataclass(frozen=True, slots=True)
class Build:
    """How this one aircraft differs from its data sheet. Neither its inner loop nor the autopilot is told."""

    mass_scale: float
    drag_scale: float
    random: Random
    """A seeded stream for any other difference or noise."""


@dataclass(slots=True)
class Estimate:
    """What the vehicle believes about itself now, errors and all."""

    position: Vec3
    velocity: Vec3
    world_from_body: Quaternion
    rates: Vec3


class Airframe(ABC):
    capabilities: Capabilities
    """Nominal values. The world fills in the delays, and what the link lets through."""
    hull: Hull
    body: RigidBody
    """The true state. The world sets it down at the start, and changes it between steps on contact."""
    effort: float = 0.0
    """The lift that the inner loop asks for, as a share of the nominal weight."""
    landed: bool = True
    """The verdict of the vehicle's own land detector."""

    def __init__(self, mission: Mission, build: Build) -> None:
        self.mission = mission
        self.build = build

    @abstractmethod
    def steer(self, command: Command | None, estimate: Estimate, dt: float) -> None:
        """Runs the inner loop, at 100 Hz. A command of None means that the motors are off."""

    @abstractmethod
    def advance(self, dt: float, wind: Vec3, clearance: float) -> None:
        """Moves `body` on by up to 10 ms as if it touched nothing.

        `clearance` is the height of the body's origin above the deck or the ground, for ground effect.
        """

    def sensed(self) -> RigidBody:
        """The motion that its sensors report on. Override it where they filter out the body's shaking."""
        return self.body


def is_simulated(kind: str) -> bool:
    """Whether `vehicle.kind` names an airframe. No real vehicle's adapter is imported to find out."""
    if kind in SIMULATED_KINDS or kind in REAL_VEHICLES:
        return kind in SIMULATED_KINDS
    return issubclass(_find(kind), Airframe)


def find_airframe(kind: str) -> type[Airframe]:
    if not is_simulated(kind):
        raise InputError(f"vehicle.kind: '{kind}' is not a simulated vehicle.")
    return _find(kind)


def _find(kind: str) -> type[Airframe]:
    return find_class("vehicle.kind", kind, AIRFRAMES | REAL_VEHICLES, "alight.vehicles")
