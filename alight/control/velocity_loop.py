"""The one loop that turns a setpoint into whatever a vehicle takes: velocity, tilt, or both."""

import math

from alight.configs.settings import Settings
from alight.control.disturbance import Disturbance
from alight.control.homing import Homing
from alight.control.pid import Pid
from alight.control.response import NominalResponse, asked_acceleration
from alight.control.tuning import velocity_gains
from alight.frames import GRAVITY, clip, horizontal, shorten
from alight.messages import Capabilities, Command, Setpoint, Telemetry

LARGEST_CORRECTION = 4.0
"""m/s², on top of feed-forward and drag."""
TILT_LEAD = 0.8
"""Overdrives the attitude loop by this share of the tilt that it has yet to reach."""
DERIVATIVE_LAG = 0.03
"""Of the filter through which a vehicle's own loop measures its acceleration."""
LEAST_LIFT, MOST_LIFT = -2.0, 4.0


class VelocityLoop:
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        self.response = NominalResponse(capabilities)
        self.disturbance = Disturbance(settings, capabilities, self.response)
        self.homing = Homing(settings.vehicle.gear_height, self.response)
        self.saturated = False
        self._capabilities = capabilities
        self.most_thrust = GRAVITY * math.tan(capabilities.max_tilt)
        self._pid = Pid(velocity_gains(settings, capabilities), 0j, self.most_thrust)
        # A vehicle that takes only velocity hides its attitude loop, so that loop cannot be hurried.
        self._lead = 0.0 if capabilities.takes == "velocity" else TILT_LEAD

    def command(self, setpoint: Setpoint, sample: Telemetry, time: float, dt: float, calm: float) -> Command:
        """A `dt` of zero freezes the integral. As `calm` goes from 0 to 1, the present tilt is held."""
        takes = self._capabilities.takes
        climb_rate = setpoint.climb_rate - self.disturbance.total[2] * self._capabilities.climb_lag
        if setpoint.acceleration is None and takes != "tilt":
            return Command(_pair(setpoint.velocity), None, climb_rate, setpoint.yaw_rate)

        # More thrust for a climb also pushes harder along the tilt.
        boost = 1 + self._lift(climb_rate, sample) / GRAVITY
        wanted = self._thrust(setpoint, sample, time, dt) / boost
        self.saturated = abs(wanted) > self.most_thrust
        change = (1 + self._lead) * (1 - calm) * (wanted - self.response.thrust)
        # Homing relies on the trim, which is learned only beside an observer.
        meeting = setpoint.rendezvous if self.disturbance.observer else None
        change = self.homing.revise(change, meeting, sample, time, boost)
        thrust = shorten(self.response.thrust + change, self.most_thrust)
        asked = thrust + self.response.shortfall
        if takes == "tilt":
            return Command(None, _pair(asked), climb_rate, setpoint.yaw_rate)
        seen, damping = self._own_loop(time, sample)
        if takes == "velocity":
            velocity = seen + (asked + damping) / self._capabilities.velocity_gain
            return Command(_pair(velocity), None, climb_rate, setpoint.yaw_rate)
        # Given no error of its own to act on, the vehicle's loop does not wind up against this one.
        return Command(_pair(seen), _pair(asked + damping), climb_rate, setpoint.yaw_rate)

    def record(self, command: Command, sample: Telemetry, time: float, dt: float) -> None:
        """Takes note of the command that really left."""
        seen, damping = self._own_loop(time, sample) if command.velocity else (0j, 0j)
        asked = asked_acceleration(command, seen, self._capabilities) - damping
        self.response.record(time, asked, command.climb_rate, dt)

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
        return self.response.velocity_at(time, sample, self._push)

    def _thrust(self, setpoint: Setpoint, sample: Telemetry, time: float, dt: float) -> complex:
        """A command acts only after its delay, so it is worked out for the state at that time."""
        feed_forward, delay = setpoint.acceleration or 0j, self.response.fit.delay
        error = setpoint.velocity + feed_forward * delay - self.velocity_at(time + delay, sample)
        integrates = not (self.disturbance.observer or self.saturated)
        correction = self._pid.update(
            shorten(error, LARGEST_CORRECTION / self._pid.gains.p),
            feed_forward - self.acceleration,
            dt if integrates else 0.0,
        )
        return feed_forward + correction - horizontal(self.disturbance.total)

    def _lift(self, climb_rate: float, sample: Telemetry) -> float:
        """The upward acceleration that a command will bring."""
        error = max(climb_rate, -self._capabilities.max_descent) - sample.velocity[2]
        return clip(error / self._capabilities.climb_lag + self.disturbance.total[2], LEAST_LIFT, MOST_LIFT)

    def _own_loop(self, time: float, sample: Telemetry) -> tuple[complex, complex]:
        """The velocity that the vehicle's own loop will see when a command arrives, and its damping term."""
        arrival = time + self._capabilities.command_delay
        acceleration = self.response.thrust_at(arrival - DERIVATIVE_LAG) + self._push
        return self.velocity_at(arrival, sample), self._capabilities.velocity_damping * acceleration


def _pair(vector: complex) -> tuple[float, float]:
    return (vector.real, vector.imag)
