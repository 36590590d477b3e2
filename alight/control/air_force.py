"""The push of the air on the vehicle, measured two ways and weighed by how noisy each is."""

import math
from dataclasses import dataclass

from alight.control.felt_wind import FeltWind
from alight.frames import GRAVITY, UP, horizontal, rotate, shorten
from alight.messages import Telemetry

NOISE_TIME = 2.0
BIAS_TIME = 2.0
LARGEST_PUSH = 15.0
TILT_NOISE = 0.045
"""m/s², in one sample's tilt."""
ALIASING = 0.1
"""The share of a change of tilt by which the mean of two samples may miss the tilt between them."""


@dataclass(frozen=True, slots=True)
class AirReading:
    """The time between two samples of telemetry. Accelerations are horizontal."""

    start: float
    end: float
    tilt: complex
    """The acceleration of thrust in level flight at that tilt."""
    unexplained: complex
    """What the reported velocity did beyond that: the push, and the velocity's own drift."""
    drift_share: float
    """How much of the noise in `unexplained` is that drift, rather than real motion that the tilt missed."""
    push: complex
    noise: float
    """The variance of a mean of `push` over a second."""
    gustiness: float
    """How fast the variance of the true push grows."""


def tilt_acceleration(sample: Telemetry) -> complex:
    thrust_axis = rotate(sample.world_from_body, UP)
    return horizontal(thrust_axis) * (GRAVITY / max(thrust_axis[2], 0.3))


class _Source:
    def __init__(self) -> None:
        self.variance = 0.025
        self._last = 0j

    def note(self, value: complex, dt: float) -> None:
        """The air changes little between samples, so their difference is the noise of two, on two axes."""
        variance = abs(value - self._last) ** 2 / 4 + 1e-6
        self.variance += (variance - self.variance) * -math.expm1(-dt / NOISE_TIME)
        self._last = value


class AirForce:
    """The velocity's drift would pass for a gust. Across the thrust axis, an accelerometer feels only air."""

    def __init__(self) -> None:
        self.wind = FeltWind()
        self._unexplained, self._felt = _Source(), _Source()
        self._felt_bias = 0j

    def measure(self, previous: Telemetry, sample: Telemetry) -> AirReading:
        dt = sample.time - previous.time
        before, after = tilt_acceleration(previous), tilt_acceleration(sample)
        tilt = (before + after) / 2
        lift = 1 + (sample.velocity[2] - previous.velocity[2]) / dt / GRAVITY
        gained = horizontal(sample.velocity) - horizontal(previous.velocity)
        unexplained = shorten(gained / dt - tilt * lift, LARGEST_PUSH)
        self._unexplained.note(unexplained, dt)
        push, variance = self._with_accelerometer(unexplained, sample, tilt / GRAVITY, dt)
        self.wind.feel(push, dt)

        missed = (TILT_NOISE**2 + abs(ALIASING * (after - before)) ** 2) / self._unexplained.variance
        # The climb rate drifts as much, and enters through the lift.
        drift_share = max(0.0, 1 - missed - abs(tilt / GRAVITY) ** 2 / 2)
        noise = variance * dt
        return AirReading(
            previous.time,
            sample.time,
            tilt,
            unexplained,
            drift_share,
            push,
            noise,
            self.wind.gustiness(noise),
        )

    def _with_accelerometer(
        self, unexplained: complex, sample: Telemetry, slope: complex, dt: float
    ) -> tuple[complex, float]:
        """The push, and its variance. `slope` is tan(tilt)."""
        variance = self._unexplained.variance
        if not sample.specific_force or not math.isfinite(sum(sample.specific_force)):
            return unexplained, variance
        force = rotate(sample.world_from_body, sample.specific_force)
        felt = horizontal(force) - slope * force[2]
        self._felt.note(felt, dt)
        trust = variance / (variance + self._felt.variance)
        self._felt_bias += (felt - unexplained - self._felt_bias) * -math.expm1(-dt / BIAS_TIME)
        return unexplained + trust * (felt - self._felt_bias - unexplained), (1 - trust) * variance
