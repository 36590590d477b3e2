"""The one loop that turns a setpoint into whatever a vehicle takes: velocity, tilt, or both."""

import math

from alight.configs.settings import Settings
from alight.control.disturbance import Disturbance
from alight.control.pid import Pid
from alight.control.response import NominalResponse
from alight.control.tuning import velocity_gains
from alight.frames import GRAVITY, clip, horizontal, shorten
from alight.messages import Capabilities, Command, Setpoint, Telemetry

LARGEST_CORRECTION = 4.0
"""m/s², on top of feed-forward and drag."""
TILT_LEAD = 0.6
"""Overdrives the attitude loop by this share of the tilt that it has yet to reach."""


class VelocityLoop:
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        self.response = NominalResponse(capabilities)
        self.disturbance = Disturbance(settings, capabilities, self.response)
        self.saturated = False
        self._capabilities = capabilities
        self.most_thrust = GRAVITY * math.tan(capabilities.max_tilt)
        self._pid = Pid(velocity_gains(settings, capabilities), 0j, self.most_thrust)
        # A vehicle that takes only velocity hides its attitude loop, so that loop cannot be hurried.
        self._lead = 0.0 if capabilities.takes == "velocity" else TILT_LEAD

    def command(self, setpoint: Setpoint, sample: Telemetry, time: float, dt: float, calm: float) -> Command:
        """A `dt` of zero freezes the integral. As `calm` goes from 0 to 1, the present tilt is held."""
        takes, disturbance = self._capabilities.takes, self.disturbance.total
        climb_rate = setpoint.climb_rate - disturbance[2] * self._capabilities.climb_lag
        if setpoint.acceleration is None and takes != "tilt":
            return Command(_pair(setpoint.velocity), None, climb_rate, setpoint.yaw_rate)

        # The command acts only after its delay, so it is worked out for the state at that time.
        feed_forward, delay = setpoint.acceleration or 0j, self.response.delay
        velocity = self.velocity_at(time + delay, sample)
        error = setpoint.velocity + feed_forward * delay - velocity
        bounded_error = shorten(error, LARGEST_CORRECTION / self._pid.gains.p)
        integrates = not (self.disturbance.observer or self.saturated)
        error_rate = feed_forward - self.acceleration
        correction = self._pid.update(bounded_error, error_rate, dt if integrates else 0.0)
        # More thrust for a climb also pushes harder along the tilt.
        lift = clip((setpoint.climb_rate - sample.velocity[2]) / self._capabilities.climb_lag, -2.0, 4.0)
        wanted = (feed_forward + correction - horizontal(disturbance)) / (1 + lift / GRAVITY)
        self.saturated = abs(wanted) > self.most_thrust
        urge = (1 + self._lead) * (1 - calm)
        thrust = shorten(self.response.thrust + urge * (wanted - self.response.thrust), self.most_thrust)

        own_gain = self._capabilities.velocity_gain
        seen = self.velocity_at(time + self._capabilities.command_delay, sample)
        if takes == "tilt":
            return Command(None, _pair(thrust), climb_rate, setpoint.yaw_rate)
        if takes == "velocity":
            return Command(_pair(seen + thrust / own_gain), None, climb_rate, setpoint.yaw_rate)
        remainder = thrust - own_gain * bounded_error
        return Command(_pair(seen + bounded_error), _pair(remainder), climb_rate, setpoint.yaw_rate)

    def record(self, command: Command, sample: Telemetry, time: float, dt: float) -> None:
        """Takes note of the command that really left."""
        velocity = self.velocity_at(time + self._capabilities.command_delay, sample)
        self.response.record(time, command, velocity, dt)

    def fall_back(self) -> None:
        """Drops the adaptation and the observer, and lets the integral carry on from what they had found."""
        if self.disturbance.observer or self.disturbance.adaptation:
            self._pid.integral = self.disturbance.lean
            self.disturbance.switch_off()

    @property
    def acceleration(self) -> complex:
        """What the vehicle should be doing once the commands so far have taken effect."""
        return self.response.thrust + self._push

    @property
    def _push(self) -> complex:
        return horizontal(self.disturbance.total) - self._pid.integral

    def velocity_at(self, time: float, sample: Telemetry) -> complex:
        thrust = self.response.impulse_at(time) - self.response.impulse_at(sample.time)
        return horizontal(sample.velocity) + thrust + self._push * (time - sample.time)


def _pair(vector: complex) -> tuple[float, float]:
    return (vector.real, vector.imag)
