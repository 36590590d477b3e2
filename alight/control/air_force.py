"""The push of the air on the vehicle, measured two ways and weighed by how noisy each is."""

import math

from alight.frames import horizontal, rotate
from alight.messages import Telemetry

NOISE_TIME = 2.0
BIAS_TIME = 2.0


class _Source:
    def __init__(self) -> None:
        self.noise = 0.1
        self._last = 0j

    def note(self, value: complex, dt: float) -> None:
        """The air changes little between samples, so their differences are noise."""
        self.noise += (abs(value - self._last) ** 2 - self.noise) * -math.expm1(-dt / NOISE_TIME)
        self._last = value


class AirForce:
    """The velocity's drift would pass for a gust. Across the thrust axis, an accelerometer feels only air."""

    def __init__(self) -> None:
        self._inferred, self._felt = _Source(), _Source()
        self._felt_bias = 0j

    def measure(self, inferred: complex, sample: Telemetry, slope: complex, dt: float) -> complex:
        """`inferred` is the change of velocity that the tilt leaves unexplained. `slope` is tan(tilt)."""
        if not sample.specific_force or not math.isfinite(sum(sample.specific_force)):
            return inferred
        force = rotate(sample.world_from_body, sample.specific_force)
        felt = horizontal(force) - slope * force[2]
        self._inferred.note(inferred, dt)
        self._felt.note(felt, dt)
        trust = self._inferred.noise / (self._inferred.noise + self._felt.noise + 1e-9)
        self._felt_bias += (felt - inferred - self._felt_bias) * -math.expm1(-dt / BIAS_TIME)
        return inferred + trust * (felt - self._felt_bias - inferred)
