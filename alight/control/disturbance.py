"""Estimates the acceleration that the nominal vehicle does not explain, for the velocity loop to cancel.

Horizontally that is the push of the air: what is left of the measured acceleration once the measured tilt is
accounted for. It can be followed fast, since no model of the vehicle's lags enters it. Vertically it is
whatever keeps the climb rate from following its command.
"""

import math
from dataclasses import replace

from alight.configs.settings import Settings
from alight.control.air_force import AirForce, AirReading
from alight.control.response import NominalResponse
from alight.control.slots import Adaptation, Observer, Regime
from alight.frames import ZERO, Vec3, clip, horizontal, spatial
from alight.messages import Capabilities, Telemetry
from alight.plugins import find_class

ADAPTATIONS = {"rbf": "alight.control.rbf.adaptation:RbfAdaptation"}
OBSERVERS = {"immune": "alight.control.immune.observer:ImmuneObserver"}

LARGEST_RISE = 2.0
"""m/s². It bounds what a saturated climb, or a foot on the deck, can leave behind."""
LONGEST_GAP = 0.6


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
        self._air = AirForce()
        self.wind = self._air.wind
        self._capabilities = capabilities
        self._response = response
        self._foreseen = 0j
        self._unforeseen_rise = 0.0
        self._previous: Telemetry | None = None

    @property
    def lean(self) -> complex:
        """The horizontal acceleration of thrust that steadily holds the vehicle against the air."""
        return -self.wind.steady

    def update(
        self, sample: Telemetry, regime: Regime, in_free_flight: bool, may_learn: bool
    ) -> AirReading | None:
        previous, self._previous = self._previous, sample
        if not previous or not in_free_flight or previous.reset_count != sample.reset_count:
            return None
        if sample.time - previous.time > LONGEST_GAP:
            return None
        reading = self._air.measure(previous, sample)
        self._response.fit.compare((reading.start + reading.end) / 2, reading.tilt)
        if self.observer:
            self._response.compare(reading.tilt, reading.start, reading.end)
        self._estimate(reading.push, previous, sample, regime, may_learn)
        return reading

    def switch_off(self) -> None:
        self.adaptation = self.observer = None
        self.total = ZERO

    def _estimate(
        self, air: complex, previous: Telemetry, sample: Telemetry, regime: Regime, may_learn: bool
    ) -> None:
        dt = sample.time - previous.time
        rise = (sample.velocity[2] - previous.velocity[2]) / dt - self._nominal_lift(previous, sample)
        if self.adaptation and may_learn:
            self.adaptation.learn(regime, spatial(air, rise), dt)
        self.total = learnt = self.adaptation.predict(regime) if self.adaptation else ZERO
        if not self.observer:
            return
        if self.adaptation:
            # Only what the change of velocity brings is passed on. A lesson would jolt the observer.
            before = self.adaptation.predict(replace(regime, velocity=previous.velocity))
            self._foreseen += horizontal(learnt) - horizontal(before)
        share = -math.expm1(-dt / self._capabilities.climb_lag)
        unforeseen_rise = self._unforeseen_rise + share * (rise - learnt[2] - self._unforeseen_rise)
        self._unforeseen_rise = clip(unforeseen_rise, -LARGEST_RISE, LARGEST_RISE)
        level = self._foreseen + self.observer.update(air - self._foreseen, dt)
        self.total = spatial(level, learnt[2] + self._unforeseen_rise)

    def _nominal_lift(self, previous: Telemetry, sample: Telemetry) -> float:
        asked = self._response.climb_rate_at((previous.time + sample.time) / 2)
        return (asked - (previous.velocity[2] + sample.velocity[2]) / 2) / self._capabilities.climb_lag
