"""The 4-4-4 network: out = g(W3·g(W2·E)), where g = 2·sigmoid − 1 is the paper's sigmoid, centred."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from alight.configs.pilot import Matrix, PilotWeights

ACCELERATION_UNIT = 7.5
YAW_UNIT = math.pi / 2
HEIGHT_UNIT = 2.0
YAW_RATE_UNIT = 1.5
CLIMB_RATE_UNIT = 3.0


@dataclass(frozen=True, slots=True)
class Units:
    """What an input or an output of 1 stands for: forward, left, yaw and up."""

    errors: tuple[float, float, float, float]
    velocities: tuple[float, float, float, float]

    @classmethod
    def for_vehicle(cls, position_gain: float) -> "Units":
        """Time is counted in the vehicle's own time constant, so the same weights suit quick and slow."""
        speed = ACCELERATION_UNIT / position_gain
        length = speed / position_gain
        return cls((length, length, YAW_UNIT, HEIGHT_UNIT), (speed, speed, YAW_RATE_UNIT, CLIMB_RATE_UNIT))


def forward(weights: PilotWeights, errors: Sequence[float]) -> list[float]:
    return _layer(weights.output, _layer(weights.hidden, errors))


def _layer(matrix: Matrix, inputs: Sequence[float]) -> list[float]:
    x1, x2, x3, x4 = inputs
    # 2·sigmoid(z) − 1 is tanh(z/2), which cannot overflow.
    return [math.tanh((w1 * x1 + w2 * x2 + w3 * x3 + w4 * x4) / 2) for w1, w2, w3, w4 in matrix]
