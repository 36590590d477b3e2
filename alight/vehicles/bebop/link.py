"""The conversation with a Bebop: settings first, then sticks out and five reports a second in."""

import math
from collections.abc import Callable
from typing import Any

from alight.errors import FlightError
from alight.vehicles.bebop.connection import Connection
from alight.vehicles.parrot.link import Link
from alight.vehicles.parrot.piloting import HOVER, Deflection, Manoeuvre, Phase, Report, from_compass_angles
from alight.vehicles.vehicle import Clock

ANSWER_TIMEOUT = 1.0
TRIES = 4
STICK_PERIOD = 0.03
"""Every other tick: about the rate of Parrot's own client."""
MANOEUVRE_PERIOD = 0.3
TELEMETRY_DELAY = 0.04
FULL_STICK = 100
MOTION_EVENTS = ("SpeedChanged", "AttitudeChanged", "AltitudeChanged")
ONE_ROUND = 0.1
"""The motion events come together, five times a second. An older one is left from a round cut short."""
RETURNING_HOME = 1

PHASES = (
    Phase.GROUNDED,
    Phase.TAKING_OFF,
    Phase.FLYING,
    Phase.FLYING,
    Phase.LANDING,
    Phase.CUT_OUT,
    Phase.TAKING_OFF,
    Phase.TAKING_OFF,
)
"""By flying state: landed, taking off, hovering, flying, landing, emergency, hand launch, motors ramping."""

COMMANDS = {Manoeuvre.TAKE_OFF: "ardrone3.Piloting.TakeOff", Manoeuvre.LAND: "ardrone3.Piloting.Landing"}


class BebopLink(Link):
    def __init__(self, host: str, clock: Clock) -> None:
        super().__init__(clock)
        self.reported: dict[str, tuple[Any, ...]] = {}
        """The arguments of the latest event of each name."""
        self._host = host
        self._connection = Connection(host, clock)
        self._renewed_at: dict[str, float] = {}
        self._has_reported = False
        self._sticks_sent_at = -math.inf
        self._ordered_at = dict.fromkeys(COMMANDS, -math.inf)

    def open(self, handshake_port: int, telemetry_port: int, video_port: int) -> str:
        """Returns this computer's address on the vehicle's network."""
        inbox = self._connection.shake_hands(handshake_port, telemetry_port, video_port)
        self._listen(inbox)
        self.ask("common.Settings.AllSettings", until=lambda: "AllSettingsChanged" in self.reported)
        if not self.ask("common.Common.AllStates", until=lambda: self._has_reported):
            raise FlightError(
                f"the Bebop sends no telemetry: does a firewall block UDP port {telemetry_port}?"
            )
        return inbox.getsockname()[0]

    def ask(
        self, name: str, *arguments: tuple[str, float], until: Callable[[], object], tries: int = TRIES
    ) -> bool:
        """Repeats a command until it has had its effect. This waits, so it is for before the flight."""
        for _ in range(tries):
            self.tell(name, *arguments)
            if self._wait_until(lambda: self._connection.is_idle and until(), ANSWER_TIMEOUT):
                return True
        return False

    def tell(self, name: str, *arguments: tuple[str, float]) -> None:
        with self._changed:
            self._connection.command(name, *arguments, reliably=".Camera." not in name)

    def _steer(self, deflection: Deflection) -> None:
        """Unlike the AR.Drone's, pitch is positive forward, and yaw comes before climb."""
        if deflection is not HOVER and self._clock() - self._sticks_sent_at < STICK_PERIOD:
            return
        self._sticks_sent_at = self._clock()
        sticks = (deflection.right, deflection.forward, deflection.clockwise, deflection.up)
        percentages = [("i8", round(stick * FULL_STICK)) for stick in sticks]
        self._connection.command(
            "ardrone3.Piloting.PCMD", ("u8", deflection.tilting), *percentages, ("u32", 0), reliably=False
        )

    def _perform(self, manoeuvre: Manoeuvre) -> None:
        """Cancelling a landing needs nothing: the climb in the sticks does it."""
        if manoeuvre is Manoeuvre.CUT_MOTORS:
            self._connection.cut_motors()
        elif manoeuvre in COMMANDS and self._clock() - self._ordered_at[manoeuvre] >= MANOEUVRE_PERIOD:
            self._ordered_at[manoeuvre] = self._clock()
            if self._connection.is_idle:
                self._connection.command(COMMANDS[manoeuvre])

    def _tend(self) -> None:
        self._connection.retry()

    def _receive(self, datagram: bytes, sender: str) -> None:
        if sender != self._host:
            return
        for name, values in self._connection.events_in(datagram):
            self.reported[name] = values
            self._renewed_at[name] = self._clock()
        oldest = min(self._renewed_at.get(name, -math.inf) for name in MOTION_EVENTS)
        if self._clock() - oldest < ONE_ROUND and "FlyingStateChanged" in self.reported:
            self._renewed_at.clear()
            self._has_reported = True
            self._reports.append(self._report())

    def _report(self) -> Report:
        north, east, down = self.reported["SpeedChanged"]
        battery = self.reported.get("BatteryStateChanged")
        return Report(
            self._clock() - TELEMETRY_DELAY,
            self._phase(),
            from_compass_angles(*self.reported["AttitudeChanged"]),
            (east, north, -down),
            self.reported["AltitudeChanged"][0],
            min(battery[0] / 100, 1.0) if battery else None,
        )

    def _phase(self) -> Phase:
        (state,) = self.reported["FlyingStateChanged"]
        phase = PHASES[state] if state < len(PHASES) else Phase.FAILSAFE
        returning = self.reported.get("NavigateHomeStateChanged", (None,))[0] == RETURNING_HOME
        return Phase.FAILSAFE if returning and phase is Phase.FLYING else phase
