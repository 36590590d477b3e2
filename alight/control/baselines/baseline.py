"""What the baselines share: a bare velocity for the vehicle's own loop, and a steady heading."""

from abc import abstractmethod

from alight.control.slots import Chase, Guidance
from alight.messages import Setpoint

HEIGHT_GAIN = 1.0


class Baseline(Guidance):
    @abstractmethod
    def velocity(self, chase: Chase) -> complex: ...

    @abstractmethod
    def descent(self, chase: Chase) -> float:
        """How fast to go down, once the mission allows it."""

    def steer(self, chase: Chase) -> Setpoint:
        velocity = self.velocity(chase)
        if chase.hold_height is None:
            return Setpoint(velocity, None, -self.descent(chase))
        return Setpoint(velocity, None, HEIGHT_GAIN * (chase.hold_height - chase.height))
