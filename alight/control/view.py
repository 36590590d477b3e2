"""What the camera can see, and how far the vehicle may lean before the pad leaves the picture."""

import cmath
import math
from dataclasses import dataclass

from alight.frames import GRAVITY, clip, direction

STEEPEST = 1.3
LEAN_WORTH_TURNING_FOR = 0.25
"""The share of the narrow half-angle of view."""
TURN_GAIN = 1.5


@dataclass(frozen=True, slots=True)
class View:
    """The field of view of a level vehicle, as angles from straight down."""

    wide_axis: complex
    """The direction of the image's long side, with the nose along 1 and left along j."""
    wide: tuple[float, float]
    narrow: tuple[float, float]
    """The least and greatest angle in view, along `wide_axis` and along `wide_axis`·j."""
    levelled: bool

    @property
    def half_narrow(self) -> float:
        return (self.narrow[1] - self.narrow[0]) / 2

    @property
    def half_wide(self) -> float:
        return (self.wide[1] - self.wide[0]) / 2

    def keep_in_sight(self, thrust: complex, sight: complex, heading: float, share: float) -> complex:
        """The horizontal thrust nearest to `thrust` that keeps a point within `share` of the picture.

        `sight` is the point's horizontal offset over its depth. Leaning toward it swings the camera away.
        """
        if self.levelled:
            return thrust
        image_axes = self.wide_axis * direction(heading)
        thrust, sight = thrust / image_axes, sight / image_axes
        return image_axes * complex(
            _within(thrust.real, math.atan(sight.real), self.wide, share),
            _within(thrust.imag, math.atan(sight.imag), self.narrow, share),
        )

    def yaw_rate_for(self, lean: complex, heading: float) -> float:
        """Turns the image's long side along a steady lean, which would push the pad out of the short side."""
        excess = math.atan(abs(lean) / GRAVITY) / (LEAN_WORTH_TURNING_FOR * self.half_narrow) - 1
        if self.levelled or excess <= 0:
            return 0.0
        off_axis = math.remainder(cmath.phase(lean / self.wide_axis) - heading, math.pi)
        return TURN_GAIN * min(excess, 1.0) * clip(off_axis, -0.6, 0.6)


def _within(thrust: float, bearing: float, edges: tuple[float, float], share: float) -> float:
    middle, reach = (edges[0] + edges[1]) / 2, share * (edges[1] - edges[0]) / 2
    lean = clip(math.atan(thrust / GRAVITY), middle - reach - bearing, middle + reach - bearing)
    return GRAVITY * math.tan(clip(lean, -STEEPEST, STEEPEST))
