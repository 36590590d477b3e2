"""The AR.Drone's rules for AT commands, its configuration and its state bits."""

import math
import struct
from contextlib import suppress

from alight.sim.emulators.ardrone import wire
from alight.sim.emulators.parrot import Limits, ParrotFlight
from alight.vehicles.ardrone.at import EMERGENCY_BIT, FLY_BIT
from alight.vehicles.ardrone.navdata import WANTED_OPTIONS, Option, State
from alight.vehicles.parrot.piloting import HOVER, Deflection, Phase

WATCHDOG_SILENCE = 0.05
LINK_LOST_SILENCE = 2.0
DEMO_PERIOD = 1 / 15
FULL_PERIOD = 1 / 200
IDENTITY_KEYS = ("custom:session_id", "custom:profile_id", "custom:application_id")
LIMIT_KEYS = {
    "control:euler_angle_max": ("tilt", 1.0),
    "control:control_vz_max": ("climb", 0.001),
    "control:control_yaw": ("yaw_rate", 1.0),
    "control:altitude_max": ("ceiling", 0.001),
}


def factory_limits() -> Limits:
    return Limits(tilt=math.radians(12), climb=0.7, yaw_rate=math.radians(100), ceiling=3.0)


class Firmware:
    def __init__(self, flight: ParrotFlight) -> None:
        self.flight = flight
        self.configuration = {"video:video_channel": "0"}
        self.navdata_options = 0
        self.navdata_period = DEMO_PERIOD
        self.flags = State.BOOTSTRAP | State.CONFIG_ACKNOWLEDGED | State.CAMERA_READY
        self._sequence = 0
        self._heard_at = -math.inf
        self._emergency_bit = False
        self._identity: list[str] = []

    @property
    def state(self) -> int:
        if self.flight.phase is Phase.CUT_OUT:
            return self.flags | State.EMERGENCY | State.USER_EMERGENCY
        return self.flags if self.flight.phase is Phase.GROUNDED else self.flags | State.FLYING

    @property
    def shows_bottom_camera(self) -> bool:
        return self.configuration["video:video_channel"] in ("1", "3")

    def receive(self, datagram: bytes, now: float) -> int:
        """Returns how many of its commands were tilt setpoints."""
        setpoints = 0
        for name, sequence, arguments in wire.at_commands(datagram):
            if sequence > self._sequence or sequence == 1:
                self._sequence, self._heard_at = sequence, now
                self.flags &= ~State.LINK_LOST
                with suppress(ValueError, struct.error):
                    self._obey(name, arguments)
                    setpoints += name == "PCMD"
        return setpoints

    def watch_link(self, now: float) -> None:
        if now - self._heard_at > WATCHDOG_SILENCE:
            self.flags |= State.WATCHDOG
        if now - self._heard_at > LINK_LOST_SILENCE:
            self.flags |= State.LINK_LOST
            self.flight.sticks, self._sequence = HOVER, 0

    def _obey(self, name: str, arguments: list[str]) -> None:
        match name, arguments:
            case "PCMD", [flag, *sticks]:
                right, backward, up, clockwise = map(wire.stick, sticks)
                self.flight.sticks = Deflection(-backward, right, up, clockwise, tilting=bool(int(flag) & 1))
            case "REF", [bits]:
                self._change_phase(int(bits))
            case "COMWDG", _:
                self.flags &= ~State.WATCHDOG
            case "CTRL", ["5", _]:
                self.flags &= ~State.CONFIG_ACKNOWLEDGED
            case "CONFIG_IDS", [_, _, _]:
                self._identity = arguments
            case "CONFIG", [key, value]:
                self._configure(key, value)
                self._identity = []
                self.flags |= State.CONFIG_ACKNOWLEDGED

    def _change_phase(self, bits: int) -> None:
        flight = self.flight
        toggled = bits & EMERGENCY_BIT and not self._emergency_bit
        self._emergency_bit = bool(bits & EMERGENCY_BIT)
        if toggled:
            flight.stop_motors(Phase.GROUNDED if flight.phase is Phase.CUT_OUT else Phase.CUT_OUT)
        elif bits & FLY_BIT:
            flight.take_off()
            flight.cancel_landing()
        else:
            flight.land()

    def _configure(self, key: str, value: str) -> None:
        if key.startswith("video:") and self._identity != list(map(self.configuration.get, IDENTITY_KEYS)):
            return  # Acknowledged all the same, as on the real vehicle.
        if key in LIMIT_KEYS:
            limit, unit = LIMIT_KEYS[key]
            if not 0 < float(value) < math.inf:
                return
            setattr(self.flight.limits, limit, float(value) * unit)
        elif key == "general:navdata_options":
            self.navdata_options = int(value)
        elif key == "general:navdata_demo":
            demo = value == "TRUE"
            self.navdata_options = 1 << Option.DEMO if demo else WANTED_OPTIONS
            self.navdata_period = DEMO_PERIOD if demo else FULL_PERIOD
            self.flags &= ~(State.BOOTSTRAP | State.DEMO_MODE)
            self.flags |= State.DEMO_MODE * demo
        self.configuration[key] = value
