"""Estimates the acceleration that the nominal vehicle does not explain, for the velocity loop to cancel.

Horizontally that is the push of the air: what is left of the measured acceleration once the measured tilt is
accounted for. It can be followed fast, since no model of the vehicle's lags enters it. Vertically it is
whatever keeps the climb rate from following its command.
"""

import math
from dataclasses import replace

from alight.configs.settings import Settings
from alight.control.air_force import AirForce
from alight.control.felt_wind import FeltWind
from alight.control.response import NominalResponse
from alight.control.slots import Adaptation, Observer, Regime
from alight.frames import GRAVITY, UP, ZERO, Vec3, clip, horizontal, rotate, scale, shorten, spatial, subtract
from alight.messages import Capabilities, Telemetry
from alight.plugins import find_class

ADAPTATIONS = {"rbf": "alight.control.rbf.adaptation:RbfAdaptation"}
OBSERVERS = {"immune": "alight.control.immune.observer:ImmuneObserver"}

LARGEST_RESIDUAL = 15.0
LARGEST_RISE = 2.0
"""m/s². It bounds what a saturated climb, or a foot on the deck, can leave behind."""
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
            adaptation = find_class("control.adaptation", control.adaptation, ADAPTATIONS, base=Adaptation)
            self.adaptation = adaptation(settings, capabilities)
        if control.observer != "none":
            observer = find_class("control.observer", control.observer, OBSERVERS, base=Observer)
            self.observer = observer(settings, capabilities)
        self.total: Vec3 = ZERO
        self.wind = FeltWind()
        self._capabilities = capabilities
        self._response = response
        self._air = AirForce()
        self._foreseen = 0j
        self._unforeseen_rise = 0.0
        self._previous: Telemetry | None = None
        self._previous_tilt = 0j

    @property
    def lean(self) -> complex:
        """The horizontal acceleration of thrust that steadily holds the vehicle against the air."""
        return -self.wind.steady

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
        rise = measured[2] - self._nominal_lift(previous, sample)
        self.wind.feel(air, dt)

        if self.adaptation and may_learn:
            self.adaptation.learn(regime, spatial(air, rise), dt)
        self.total = learnt = self.adaptation.predict(regime) if self.adaptation else ZERO
        if not self.observer:
            return
        self._response.compare(tilt, previous.time, sample.time)
        if self.adaptation:
            # Only what the change of velocity brings is passed on. A lesson would jolt the observer.
            before = self.adaptation.predict(replace(regime, velocity=previous.velocity))
            self._foreseen += horizontal(learnt) - horizontal(before)
        share = -math.expm1(-dt / self._capabilities.climb_lag)
        unforeseen_rise = self._unforeseen_rise + share * (rise - learnt[2] - self._unforeseen_rise)
        self._unforeseen_rise = clip(unforeseen_rise, -LARGEST_RISE, LARGEST_RISE)
        level = self._foreseen + self.observer.update(air - self._foreseen, dt)
        self.total = spatial(level, learnt[2] + self._unforeseen_rise)

    def switch_off(self) -> None:
        self.adaptation = self.observer = None
        self.total = ZERO

    def _nominal_lift(self, previous: Telemetry, sample: Telemetry) -> float:
        asked = self._response.climb_rate_at((previous.time + sample.time) / 2)
        return (asked - (previous.velocity[2] + sample.velocity[2]) / 2) / self._capabilities.climb_lag
