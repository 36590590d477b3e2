"""What a Bebop 2 does with each command, and what it reports."""

import math
from collections import deque
from collections.abc import Iterator
from typing import Any

from alight.frames import clip
from alight.sim.emulators.bebop.catalogue import Message
from alight.sim.emulators.parrot import Limits, ParrotFlight
from alight.vehicles.bebop.link import FULL_STICK, PHASES
from alight.vehicles.bebop.vehicle import BODY_FIXED, LEVELLED
from alight.vehicles.parrot.piloting import Deflection, Phase, to_compass_angles

TILT_RANGE_DEG = (-83.0, 17.0)
PAN_RANGE_DEG = (-35.0, 35.0)
EMERGENCY_LASTS = 1.0
DEGREE = math.radians(1)

LIMITS = {
    Message.SET_MAX_TILT: (Message.MAX_TILT, "tilt", DEGREE, 5.0, 35.0),
    Message.SET_MAX_VERTICAL_SPEED: (Message.MAX_VERTICAL_SPEED, "climb", 1.0, 0.5, 6.0),
    Message.SET_MAX_ROTATION_SPEED: (Message.MAX_ROTATION_SPEED, "yaw_rate", DEGREE, 10.0, 200.0),
    Message.SET_MAX_ALTITUDE: (Message.MAX_ALTITUDE, "ceiling", 1.0, 0.5, 150.0),
}
"""The event that reports each limit, its name in `Limits`, its unit on the wire, and its range."""


def factory_limits() -> Limits:
    return Limits(tilt=20 * DEGREE, climb=1.0, yaw_rate=100 * DEGREE, ceiling=30.0)


class Firmware:
    def __init__(self, flight: ParrotFlight, levelled: bool) -> None:
        """Like some real firmware, it keeps its stabilisation mode whatever it is asked."""
        self.flight = flight
        self.events: deque[bytes] = deque(maxlen=64)
        self.aim = (0.0, 0.0)
        self.streaming = False
        self._stabilisation = LEVELLED if levelled else BODY_FIXED
        self._announced: dict[Message, int] = {}
        self._powered_at = 0.0

    @property
    def looks_down(self) -> bool:
        return self.aim[0] < TILT_RANGE_DEG[0] / 2

    def obey(self, message: Message, arguments: tuple[Any, ...]) -> None:
        if not all(map(math.isfinite, arguments)):
            return
        match message:
            case Message.STICKS:
                right, forward, clockwise, up = (stick / FULL_STICK for stick in arguments[1:5])
                self.flight.sticks = Deflection(forward, right, up, clockwise, tilting=bool(arguments[0]))
                if up > 0:
                    self.flight.cancel_landing()
            case Message.TAKE_OFF:
                self.flight.take_off()
            case Message.LAND:
                self.flight.land()
            case Message.EMERGENCY:
                self.flight.stop_motors(Phase.CUT_OUT)
            case _:
                self._configure(message, arguments)

    def announce_changes(self, now: float) -> None:
        if self.flight.phase is not Phase.CUT_OUT:
            self._powered_at = now
        elif now - self._powered_at > EMERGENCY_LASTS:
            self.flight.stop_motors(Phase.GROUNDED)
        states = {
            Message.FLYING_STATE: PHASES.index(self.flight.phase),
            Message.BATTERY: round((self.flight.report().battery or 0.0) * 100),
        }
        for message, value in states.items():
            if self._announced.get(message) != value:
                self.events.append(message.pack(value))
        self._announced = states

    def telemetry(self) -> Iterator[bytes]:
        report = self.flight.report()
        east, north, up = report.velocity
        yield Message.SPEED.pack(north, east, -up)
        yield Message.ATTITUDE.pack(*to_compass_angles(report.world_from_body))
        yield Message.ALTITUDE.pack(report.altitude or 0.0)

    def _configure(self, message: Message, arguments: tuple[Any, ...]) -> None:
        match message:
            case Message.AIM | Message.AIM_IN_WHOLE_DEGREES:
                self.aim = (clip(arguments[0], *TILT_RANGE_DEG), clip(arguments[1], *PAN_RANGE_DEG))
                self.events.append(Message.AIMED.pack(*self.aim))
            case Message.ENABLE_VIDEO:
                self.streaming = bool(arguments[0])
                self.events.append(Message.VIDEO_STATE.pack(not self.streaming))
            case Message.SET_STABILISATION:
                self.events.append(Message.STABILISATION.pack(self._stabilisation))
            case Message.ALL_SETTINGS:
                self.events.extend(map(self._limit_event, LIMITS))
                self.events.append(Message.STABILISATION.pack(self._stabilisation))
                self.events.append(Message.ALL_SETTINGS_SENT.pack())
            case Message.ALL_STATES:
                self.events.extend(state.pack(value) for state, value in self._announced.items())
                self.events.extend((Message.AIMED.pack(*self.aim), Message.ALL_STATES_SENT.pack()))
            case _ if message in LIMITS:
                _, limit, unit, least, most = LIMITS[message]
                setattr(self.flight.limits, limit, clip(arguments[0], least, most) * unit)
                self.events.append(self._limit_event(message))

    def _limit_event(self, command: Message) -> bytes:
        event, limit, unit, least, most = LIMITS[command]
        return event.pack(getattr(self.flight.limits, limit) / unit, least, most)
