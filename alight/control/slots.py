"""The places in the control chain that a setting fills, and what goes in and out of each."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from alight.configs.settings import Settings
from alight.control.view import View
from alight.frames import Vec3
from alight.messages import Capabilities, PadEstimate, Setpoint, VehicleState


@dataclass(frozen=True, slots=True)
class Chase:
    """The vehicle and the pad at one tick."""

    vehicle: VehicleState
    pad: PadEstimate
    offset: complex
    """From the centre of the feet to the landing point."""
    height: float
    """Of the lowest foot above the landing point."""
    hold_height: float | None
    """The height to keep. None: the mission allows the descent to the deck."""
    lean: complex
    """The steady horizontal acceleration of thrust that holds the vehicle against drag."""
    view: View
    dt: float
    push: complex | None = None
    """The air's present push on the vehicle, as the pad's track has it. None if that is stale."""


class Slot:
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        self.settings = settings
        self.capabilities = capabilities


class Guidance(Slot, ABC):
    """`landing.controller`. A new one is made each time the pad is acquired."""

    @abstractmethod
    def steer(self, chase: Chase) -> Setpoint: ...


@dataclass(frozen=True, slots=True)
class Regime:
    """What a repeatable disturbance may depend on."""

    velocity: Vec3
    clearance: float
    """Height of the feet above the deck when over it, else above the ground."""
    velocity_error: Vec3


class Adaptation(Slot, ABC):
    """`control.adaptation`: learns the acceleration that the nominal vehicle model leaves unexplained."""

    @abstractmethod
    def predict(self, regime: Regime) -> Vec3: ...

    @abstractmethod
    def learn(self, regime: Regime, residual: Vec3, dt: float) -> None:
        """`residual` includes what `predict` explains. Not called on contact, saturation or lost vision."""


class Observer(Slot, ABC):
    """`control.observer`: follows the horizontal acceleration that the adaptation leaves unexplained."""

    @abstractmethod
    def update(self, residual: complex, dt: float) -> complex: ...
