"""What the predictive and the neural guidance share.

The pad's own motion is fed forward, a funnel of predicted miss sets the height to fly at, and the result is
bent to keep the pad in view. Only the law from errors to velocities is left open.
"""

import math
from abc import abstractmethod

from alight.configs.settings import Settings
from alight.control.slots import Chase, Guidance
from alight.control.tuning import position_gain, response_lag, velocity_gains
from alight.frames import GRAVITY, clip, direction, horizontal, shorten, wrap_angle
from alight.messages import Capabilities, Rendezvous, Setpoint

FUNNEL_THROAT = 0.3
"""The funnel's radius at the deck, as a share of `landing.max_miss`."""
FUNNEL_SLOPE = 0.5
"""Its widening for each metre of height, as a share of the narrow half-angle of view."""
TRUMPET_HEIGHT = 1.0
"""At this height the funnel is twice as wide as a cone: there is time to close the miss on the way down."""
LOOK_AHEAD_IN_LAGS = 1.3
BELOW_DECK = 0.5
"""Inside the funnel the height set-point lies this far under the deck, so the descent never tails off."""
ALIGNED, ALIGNING_HEIGHT = 0.2, 1.0
FLARE = 1.3
"""m/s² of slowing down from the fastest descent to the touchdown speed."""
FLARE_HEIGHT = 0.15
CLIMB_RATE_CHANGE = 5.0
"""m/s². A tilted vehicle turns any sudden change of thrust into a sideways kick."""
CRAWLING_SINK = 0.15
UNSEEN_PAUSE = 0.25
PICTURE_USED = 0.9
LEAST_AUTHORITY = 1.8
"""m/s² that may always be used. It grows while the pad is unseen, as there is then no view to keep."""
FASTEST_BLIND_CLOSING = 3.0
COMFORTABLE_LEAN = 0.4
"""The share of the wide half-angle of view past which the vehicle flies ahead, to look back at the pad."""


class FunnelGuidance(Guidance):
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        super().__init__(settings, capabilities)
        self.position_gain = position_gain(settings, capabilities)
        """The stiffest position loop that this vehicle's lags allow, in 1/s."""
        self._velocity_gain = velocity_gains(settings, capabilities).p
        self._look_ahead = LOOK_AHEAD_IN_LAGS * response_lag(capabilities)
        self._climb_rate: float | None = None

    @abstractmethod
    def law(self, offset: complex, yaw_error: float, height_error: float) -> tuple[complex, float, float]:
        """Velocity, yaw rate and climb rate relative to the pad. Errors are the target minus the vehicle.

        Horizontal vectors have the nose along 1 and left along j.
        """

    def steer(self, chase: Chase) -> Setpoint:
        vehicle, pad = chase.vehicle, chase.pad
        nose = direction(vehicle.heading)
        pad_velocity = horizontal(pad.velocity)
        drift = pad_velocity - horizontal(vehicle.velocity)
        slope = self._glide_slope(chase)
        offset = chase.offset + slope * max(0.0, chase.height)
        along_slope = slope * (vehicle.velocity[2] - pad.velocity[2]) * clip(chase.height / 0.5, 0.0, 1.0)
        aligning = self.settings.landing.align_heading
        yaw_error = wrap_angle(pad.yaw + math.pi / 2 - vehicle.heading) if aligning else 0.0
        height = self._target_height(chase, offset, drift + along_slope)
        if abs(yaw_error) > ALIGNED:
            height = max(height, ALIGNING_HEIGHT)
        closing, yaw_rate, climb_rate = self.law(offset / nose, yaw_error, height - chase.height)
        if pad.unseen_for > UNSEEN_PAUSE:
            closing = shorten(closing, FASTEST_BLIND_CLOSING)
        yaw_rate += pad.turn_rate if aligning else chase.view.yaw_rate_for(chase.lean, vehicle.heading)

        acceleration = horizontal(pad.acceleration) * direction(pad.turn_rate * self._look_ahead)
        velocity_error = self._keep_in_sight(chase, drift + closing * nose + along_slope, acceleration)
        return Setpoint(
            horizontal(vehicle.velocity) + velocity_error,
            acceleration,
            self._follow_heave(chase, climb_rate),
            yaw_rate,
            self._rendezvous(chase),
        )

    def _rendezvous(self, chase: Chase) -> Rendezvous | None:
        """None where the last centimetres, or the tilt, are not alight's to fly."""
        steerable = self.capabilities.takes != "velocity" and not self.capabilities.lands_itself
        if chase.hold_height is not None or chase.push is None or not steerable:
            return None
        vehicle, pad = chase.vehicle, chase.pad
        sink = max(pad.velocity[2] - vehicle.velocity[2], CRAWLING_SINK)
        mean_sink = (sink + min(sink, self.settings.landing.touchdown_speed)) / 2
        return Rendezvous(
            max(chase.height, 0.0) / mean_sink,
            horizontal(pad.position) - horizontal(vehicle.position),
            horizontal(pad.velocity),
            horizontal(pad.acceleration),
            chase.push,
        )

    def _glide_slope(self, chase: Chase) -> complex:
        """How far ahead of the pad to fly for each metre of height."""
        excess = math.atan(abs(chase.lean) / GRAVITY) - COMFORTABLE_LEAN * chase.view.half_wide
        if chase.view.levelled or excess <= 0:
            return 0j
        return chase.lean / abs(chase.lean) * math.tan(excess)

    def _target_height(self, chase: Chase, offset: complex, drift: complex) -> float:
        lowest = -BELOW_DECK if chase.hold_height is None else chase.hold_height
        if chase.pad.unseen_for > UNSEEN_PAUSE:
            return max(lowest, chase.height)
        miss = abs(offset + drift * self._look_ahead) + chase.pad.position_sigma
        throat = FUNNEL_THROAT * self.settings.landing.max_miss
        cone = (miss - throat) / (FUNNEL_SLOPE * chase.view.half_narrow)
        if cone < 0:
            return lowest
        wall = 2 * cone / (1 + math.sqrt(1 + 4 * cone / TRUMPET_HEIGHT))
        return max(lowest, min(wall, max(chase.height, self.settings.landing.follow_height)))

    def _follow_heave(self, chase: Chase, climb_rate: float) -> float:
        pad, capabilities = chase.pad, self.capabilities
        braking_distance = max(
            0.0, chase.height - FLARE_HEIGHT + capabilities.climb_lag * (self._climb_rate or 0)
        )
        fastest = math.sqrt(self.settings.landing.touchdown_speed**2 + 2 * FLARE * braking_distance)
        if self._climb_rate is None:
            self._climb_rate = chase.vehicle.velocity[2] - pad.velocity[2]
        step = CLIMB_RATE_CHANGE * chase.dt
        wanted = max(climb_rate, -fastest, -capabilities.max_descent)
        self._climb_rate = clip(wanted, self._climb_rate - step, self._climb_rate + step)
        return self._climb_rate + pad.velocity[2] + pad.acceleration[2] * capabilities.climb_lag

    def _keep_in_sight(self, chase: Chase, velocity_error: complex, feed_forward: complex) -> complex:
        """The part of the velocity error that the velocity loop may act on."""
        correction = self._velocity_gain * velocity_error
        authority = LEAST_AUTHORITY * (1 + chase.pad.unseen_for / UNSEEN_PAUSE)
        if abs(correction) < authority:
            return velocity_error
        steady = chase.lean + feed_forward
        sight = chase.offset / (max(chase.height, 0.0) + self.settings.pad.size[0] / 2)
        thrust = chase.view.keep_in_sight(steady + correction, sight, chase.vehicle.heading, PICTURE_USED)
        return velocity_error * clip(((thrust - steady) / correction).real, authority / abs(correction), 1.0)
