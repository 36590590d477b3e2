"""Takes over from the velocity loop for the last second, to bring the feet to rest on the landing point."""

import math

from alight.control.contact_regulator import HORIZON, Approach, ContactRegulator
from alight.control.response import NominalResponse
from alight.frames import GRAVITY, clip
from alight.messages import Rendezvous, Telemetry

EASING_IN = 0.3
SURELY_DOWN = 0.04
"""Seconds after the expected contact, from which the tilt is brought back rather than swung further."""


def overhang(gear_height: float, thrust: complex) -> complex:
    """From the centre of the feet to the body's origin, at the tilt that gives this horizontal thrust."""
    return gear_height * thrust / math.hypot(abs(thrust), GRAVITY)


class Homing:
    def __init__(self, gear_height: float, response: NominalResponse) -> None:
        self._gear_height = gear_height
        self._response = response
        self._regulator = ContactRegulator(gear_height)
        self._under_way: tuple[Approach, float] | None = None
        self._change = 0j

    @property
    def errors_at_contact(self) -> tuple[float, float] | None:
        """The miss and the slip that it expects, while it is steering."""
        return self._regulator.errors_at_contact(*self._under_way) if self._under_way else None

    def revise(
        self, change: complex, meeting: Rendezvous | None, sample: Telemetry, time: float, boost: float
    ) -> complex:
        """Its own change of thrust, in place of the loop's. `boost` is the lift, as a share of the weight."""
        fit = self._response.fit
        self._under_way = None
        if meeting and (time_to_go := meeting.time_to_go - fit.delay) < HORIZON:
            approach = self._approach(meeting, sample, time, boost)
            self._under_way = approach, time_to_go
            down = time_to_go < -SURELY_DOWN
            own = -approach.acceleration if down else self._regulator.jerk(approach, time_to_go) * fit.lag
            change += clip((HORIZON - time_to_go) / EASING_IN, 0.0, 1.0) * (own - change)
        self._change = change
        return change

    def _approach(self, meeting: Rendezvous, sample: Telemetry, time: float, boost: float) -> Approach:
        """As it will be when the next command takes effect."""
        response, delay = self._response, self._response.fit.delay
        now, halfway, then = (
            response.velocity_at(time + ahead, sample, meeting.push)
            - meeting.velocity
            - meeting.acceleration * ahead
            for ahead in (0.0, delay / 2, delay)
        )
        steady = (meeting.acceleration - meeting.push) / boost
        feet = -overhang(self._gear_height, steady)
        position = (now + 4 * halfway + then) * delay / 6 + feet - meeting.offset
        return Approach(position, then, response.thrust - steady, self._change / response.fit.lag)
