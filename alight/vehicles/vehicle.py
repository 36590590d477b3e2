"""The interface between the flight loop and a real vehicle. Plug-ins subclass `Vehicle`."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeVar

from alight.configs.settings import Settings
from alight.messages import Capabilities, Command, Decision, Frame, Readings

Clock = Callable[[], float]
Item = TypeVar("Item")


def drain(queue: deque[Item]) -> tuple[Item, ...]:
    """Empties a queue, oldest first, while another thread may be appending to it."""
    return tuple(queue.popleft() for _ in range(len(queue)))


@dataclass(frozen=True, slots=True)
class Finding:
    """One line of `alight check`."""

    subject: str
    level: Literal["ok", "warning", "failure"]
    detail: str


class Camera(ABC):
    """A live video source. It keeps the newest frame only."""

    fault: str | None = None
    """Why no pictures are coming, where that is known."""

    @abstractmethod
    def newest(self, timeout: float) -> Frame | None:
        """Waits up to `timeout` for a frame that has not been handed out before."""

    @abstractmethod
    def close(self) -> None: ...


class Vehicle(ABC):
    """An adapter converts frames and units at this edge. `read` and `send` never block."""

    capabilities: Capabilities
    """What its kind can do. `vehicle.response` in a mission overrides the lags."""
    must_state: ClassVar[tuple[str, ...]] = (
        "vehicle.link",
        "vehicle.gear_height",
        "camera.source",
        "camera.calibration",
        "camera.position",
        "pad",
        "safety.fence_radius",
    )
    """The settings for which a real flight accepts no default."""
    emulator: ClassVar[str | None] = None
    """A plug-in's `Emulator`, as `module:Class`."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        """Touches nothing yet. Every time that the adapter reports is on `clock`."""
        self.settings = settings
        self.clock = clock

    @abstractmethod
    def open(self) -> None:
        """Connects without moving the vehicle or changing its mode, or raises `FlightError`."""

    @abstractmethod
    def read(self) -> Readings: ...

    @abstractmethod
    def send(self, command: Command) -> None:
        """Once calls stop, so must the motion setpoints on the wire."""

    @abstractmethod
    def close(self) -> None:
        """Releases everything and commands nothing. Safe to call twice, and after a failed `open`."""

    def open_camera(self) -> Camera | None:
        """The vehicle's own video, where it has one. None: the loop opens `camera.source`."""
        return None

    def inspect(self) -> list[Finding]:
        """What `alight check` should know about this vehicle in particular. May take a few seconds."""
        return []

    def announce(self, decision: Decision) -> None:  # noqa: B027
        """Called at every tick, for vehicles that publish the mission's state."""
