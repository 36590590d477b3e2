"""Estimates the acceleration that the nominal vehicle does not explain, for the velocity loop to cancel.

It has two sources. Air pushes on the vehicle: that is what is left of the measured acceleration once the
measured tilt is accounted for, and it can be followed fast, since no model of the vehicle's lags enters it.
And the vehicle's own loop does not quite give the tilt that was asked for: that is followed slowly.
"""

import math

from alight.configs.settings import Settings
from alight.control.air_force import AirForce
from alight.control.response import NominalResponse
from alight.control.slots import Adaptation, Observer, Regime
from alight.control.tuning import response_lag
from alight.frames import GRAVITY, UP, ZERO, Vec3, horizontal, rotate, scale, shorten, spatial, subtract
from alight.messages import Capabilities, Telemetry
from alight.plugins import find_class

ADAPTATIONS = {"rbf": "alight.control.rbf.adaptation:RbfAdaptation"}
OBSERVERS = {"immune": "alight.control.immune.observer:ImmuneObserver"}

LEAN_TIME = 0.6
SHORTFALL_TIME_IN_LAGS = 2.5
LARGEST_RESIDUAL = 15.0
LONGEST_GAP = 0.6


def tilt_acceleration(sample: Telemetry) -> complex:
    thrust_axis = rotate(sample.world_from_body, UP)
    return horizontal(thrust_axis) * (GRAVITY / max(thrust_axis[2], 0.3))


class Disturbance:
    def __init__(self, settings: Settings, capabilities: Capabilities, response: NominalResponse) -> None:
        control = settings.control
        self.adaptation: Adaptation | None = None
        self.observer: Observer | None = None
        if control.adaptation != "none":
            adaptation = find_class("control.adaptation", control.adaptation, ADAPTATIONS)
            self.adaptation = adaptation(settings, capabilities)
        if control.observer != "none":
            self.observer = find_class("control.observer", control.observer, OBSERVERS)(
                settings, capabilities
            )
        self.total: Vec3 = ZERO
        self.lean = 0j
        """The horizontal acceleration of thrust that steadily holds the vehicle against the air."""
        self._capabilities = capabilities
        self._response = response
        self._shortfall_time = SHORTFALL_TIME_IN_LAGS * response_lag(capabilities)
        self._shortfall = 0j
        self._air = AirForce()
        self._previous: Telemetry | None = None
        self._previous_tilt = 0j

    def update(self, sample: Telemetry, regime: Regime, in_free_flight: bool, may_learn: bool) -> None:
        previous, self._previous = self._previous, sample
        previous_tilt, self._previous_tilt = self._previous_tilt, tilt_acceleration(sample)
        if not previous or not in_free_flight or previous.reset_count != sample.reset_count:
            return
        dt = sample.time - previous.time
        if dt > LONGEST_GAP:
            return
        tilt = (previous_tilt + self._previous_tilt) / 2
        measured = scale(subtract(sample.velocity, previous.velocity), 1 / dt)
        inferred = shorten(horizontal(measured) - tilt * (1 + measured[2] / GRAVITY), LARGEST_RESIDUAL)
        air = self._air.measure(inferred, sample, tilt / GRAVITY, dt)
        self.lean += (-air - self.lean) * -math.expm1(-dt / LEAN_TIME)

        learnt = ZERO
        if self.adaptation:
            if may_learn:
                self.adaptation.learn(
                    regime, spatial(air, measured[2] - self._nominal_lift(previous, sample)), dt
                )
            learnt = self.adaptation.predict(regime)
        level = horizontal(learnt)
        if self.observer:
            nominal = (self._response.impulse_at(sample.time) - self._response.impulse_at(previous.time)) / dt
            self._shortfall += (tilt - nominal + inferred - air - self._shortfall) * -math.expm1(
                -dt / self._shortfall_time
            )
            level += self.observer.update(air - level, dt) + self._shortfall
        self.total = spatial(level, learnt[2])

    def switch_off(self) -> None:
        self.adaptation = self.observer = None
        self.total = ZERO

    def _nominal_lift(self, previous: Telemetry, sample: Telemetry) -> float:
        asked = self._response.climb_rate_at((previous.time + sample.time) / 2)
        return (asked - (previous.velocity[2] + sample.velocity[2]) / 2) / self._capabilities.climb_lag
