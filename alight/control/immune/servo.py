"""The `control.wing` slot: makes a wing's two angles, flap + fold·j, follow a path.

A wing is of second order, so the network works on the surface s = ė + β·e in place of e.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from alight.control.immune.network import ImmuneFactor, MemoryNetwork
from alight.plugins import find_class

BUILT_IN = {
    "immune": "alight.control.immune.servo:ImmuneServo",
    "memory": "alight.control.immune.servo:MemoryServo",
}


@dataclass(frozen=True, slots=True)
class ServoTuning:
    period: float
    slope: float
    """β: the rate at which the error decays once the surface is zero."""
    innate_gain: float
    factor: ImmuneFactor
    order: int = 1


class WingServo(ABC):
    """A new one is made for each wing whenever the wings start."""

    def __init__(self, tuning: ServoTuning) -> None:
        self.tuning = tuning

    @abstractmethod
    def respond(self, error: complex, error_rate: complex, feedforward: complex) -> complex:
        """The angular acceleration to ask of the muscles. `feedforward` is the path's, less the spring's."""

    def remember(self, applied: complex) -> None:  # noqa: B027
        """Called after each response, with what is left of it within the muscles' limits."""


class MemoryServo(WingServo):
    def __init__(self, tuning: ServoTuning) -> None:
        super().__init__(tuning)
        self.network = MemoryNetwork(tuning.period, tuning.order)

    def respond(self, error: complex, error_rate: complex, feedforward: complex) -> complex:
        slope = self.tuning.slope
        return self.network.respond(error_rate + slope * error, feedforward - slope * error_rate)

    def remember(self, applied: complex) -> None:
        self.network.remember(applied)


class ImmuneServo(MemoryServo):
    """(1 − σ)·innate + σ·acquired: a proportional reflex flies the wing until the memory can."""

    def __init__(self, tuning: ServoTuning) -> None:
        super().__init__(tuning)
        self.steps = 0
        self.sigma = 0.0

    def respond(self, error: complex, error_rate: complex, feedforward: complex) -> complex:
        tuning = self.tuning
        acquired = MemoryServo.respond(self, error, error_rate, feedforward)
        innate = -tuning.innate_gain * (error_rate + tuning.slope * error)
        self.sigma = tuning.factor(self.steps * tuning.period, abs(error))
        self.steps += 1
        return innate + self.sigma * (acquired - innate)


def find_servo(name: str) -> type[WingServo]:
    return find_class("control.wing", name, BUILT_IN, base=WingServo)
