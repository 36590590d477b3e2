"""The paper's scheme for one axis with ẍ = u + d: identifier, network controller, PID and modulator."""

import math
from dataclasses import dataclass

from alight.configs.gains import PidGains
from alight.control.pid import Pid
from alight.control.rbf.modulator import network_share
from alight.control.rbf.network import Learning, RbfNetwork
from alight.frames import clip


@dataclass(frozen=True, slots=True)
class Axis:
    gains: PidGains
    lag: float
    """Of the actuator, in seconds."""
    limit: float
    """The greatest acceleration that the actuator gives, either way."""
    trusted_error: float
    """The error, and the rate that the PID answers as strongly, up to which the network has full control."""
    identifier: Learning


class RbfController:
    def __init__(self, axis: Axis) -> None:
        self.axis = axis
        self.pid = Pid(axis.gains, 0.0, axis.limit)
        self.identifier = RbfNetwork(axis.identifier, 0.0)
        effort = axis.gains.p * axis.trusted_error
        self.controller = RbfNetwork(
            Learning(
                60, error_goal=effort / 1000, weight_spread=effort, bias_drift=effort / 10, noise=effort / 100
            ),
            0.0,
        )
        self.share = 0.0
        """γ, at the latest step."""
        self._applied = 0.0
        self._rate = 0.0

    def update(self, error: float, rate: float, dt: float) -> float:
        """The acceleration to ask for, where `error` is the fixed reference less x, and `rate` is ẋ."""
        gains, limit = self.axis.gains, self.axis.limit
        effort = gains.p * self.axis.trusted_error
        state = (gains.p * error / effort, gains.d * rate / effort)

        self.identifier.learn(state, (rate - self._rate) / dt - self._applied, dt)
        disturbance = self.identifier(state)
        inputs = (*state, disturbance / effort)
        self.controller.learn(inputs, gains.p * error - gains.d * rate - disturbance, dt)

        self.share = network_share(math.hypot(*state))
        by_pid = self.pid.update(error, -rate, dt * (1 - self.share))
        command = clip(self.share * self.controller(inputs) + (1 - self.share) * by_pid, -limit, limit)
        self._applied += (command - self._applied) * -math.expm1(-dt / self.axis.lag)
        self._rate = rate
        return command
