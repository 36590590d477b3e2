"""The `braking.controller` slot."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

from alight.configs.braking import Way
from alight.configs.settings import Settings
from alight.control.slots import Slot
from alight.messages import Capabilities
from alight.plugins import find_class

CONTROLLERS = {
    "ico": "alight.control.braking.ico:IcoBrake",
    "reflex": "alight.control.braking.ico:ReflexBrake",
    "px4": "alight.control.braking.px4:Px4Brake",
    "mpc": "alight.control.braking.mpc:MpcBrake",
}


@dataclass(frozen=True, slots=True)
class Approach:
    """Along one direction, at one tick. Speeds are relative to the obstacle, and positive toward it."""

    gap: float
    """From the vehicle's outline to the obstacle. Infinite where none is known."""
    closing: float
    wanted: float
    dt: float


class Brake(Slot, ABC):
    """One is made for each direction that is watched."""

    def __init__(self, settings: Settings, capabilities: Capabilities, way: Way) -> None:
        super().__init__(settings, capabilities)
        self.way = way

    @abstractmethod
    def limit(self, approach: Approach) -> float:
        """The greatest closing speed allowed: infinite for no limit, negative to back away."""


def find_brake(name: str) -> type[Brake]:
    return find_class("braking.controller", name, CONTROLLERS)


def speed_to_stop_within(distance: float, deceleration: float, delay: float) -> float:
    gained = deceleration * delay
    return math.sqrt(gained**2 + 2 * deceleration * max(distance, 0.0)) - gained
