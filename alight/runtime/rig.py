"""What the flight loop flies: the simulator in lockstep, or a real vehicle in real time."""

from abc import ABC, abstractmethod

from alight.messages import Capabilities, Decision, Frame, Observation, Score, TrueState

TICK = 0.02


class Rig(ABC):
    capabilities: Capabilities
    frame: Frame | None = None
    """The picture behind the latest observation's sighting, where there is one."""

    @abstractmethod
    def observe(self) -> Observation:
        """Waits for the next tick, or simulates up to it."""

    @abstractmethod
    def act(self, decision: Decision) -> None:
        """Sends the command to the vehicle and the hint to the tracker."""

    @abstractmethod
    def close(self) -> Score | None:
        """Ends the flight and releases everything. Simulated and emulated flights have a score."""

    def truth(self) -> TrueState | None:
        return None

    @property
    def cut_short(self) -> str | None:
        """Why there is nothing left to fly, such as a simulated crash."""
        return None
