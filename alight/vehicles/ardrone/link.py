"""The AR.Drone's two UDP conversations: AT commands out, and navdata in."""

import math
import secrets
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress

from alight.errors import FlightError
from alight.vehicles.ardrone import at
from alight.vehicles.ardrone.navdata import WAKE_UP, ControlState, Navdata, State, parse_navdata
from alight.vehicles.parrot.link import Link
from alight.vehicles.parrot.piloting import Deflection, Manoeuvre, Phase, Report
from alight.vehicles.sender_clock import SenderClock
from alight.vehicles.vehicle import Clock

CONNECT_TIMEOUT = 4.0
CONFIG_TIMEOUT = 0.6
CONFIG_TRIES = 10
KEEP_ALIVE_PERIOD = 0.03
NAVDATA_SILENCE = 1.0
REORDERING = 64
"""A packet up to this far behind is late. Further back, the vehicle has restarted its count."""
REPORT_PERIOD = 0.018
"""Navdata comes at 200 Hz, and the core needs one sample a tick."""
NAVDATA_DELAY = 0.02
PROFILE_ID = "a1190001"
APPLICATION_ID = "a1190002"

PHASES: dict[int, Phase] = {
    ControlState.FLYING: Phase.FLYING,
    ControlState.HOVERING: Phase.FLYING,
    ControlState.SETTLING: Phase.FLYING,
    ControlState.FLIPPING: Phase.FAILSAFE,
    ControlState.TAKING_OFF: Phase.TAKING_OFF,
    ControlState.LANDING: Phase.LANDING,
}


def phase_of(state: int, control_state: int) -> Phase:
    if state & State.EMERGENCY:
        return Phase.CUT_OUT
    return PHASES.get(control_state, Phase.FAILSAFE if state & State.FLYING else Phase.GROUNDED)


class ArDroneLink(Link):
    def __init__(self, host: str, command_port: int, navdata_port: int, clock: Clock) -> None:
        super().__init__(clock)
        self.state = 0
        self._commands_to = (host, command_port)
        self._navdata_from = (host, navdata_port)
        self._sent = 0
        self._sequence = 0
        self._phase: Phase | None = None
        self._sent_at = self._heard_at = self._woken_at = self._reported_at = -math.inf
        self._vehicle_clock = SenderClock()

    def open(self, configuration: Mapping[str, str]) -> None:
        host = self._navdata_from[0]
        try:
            self._socket = _socket_facing(self._navdata_from)
        except OSError as error:
            raise FlightError(f"cannot reach the AR.Drone at {host}: {error.strerror}") from error
        self._listen(self._socket)
        if not self._wait_until(lambda: self._heard_at > -math.inf, CONNECT_TIMEOUT):
            raise FlightError(
                f"no navdata from an AR.Drone at {host}: is this computer on its Wi-Fi network?"
            )
        ids = (secrets.token_hex(4), PROFILE_ID, APPLICATION_ID)
        identity = dict(
            zip(("custom:session_id", "custom:profile_id", "custom:application_id"), ids, strict=True)
        )
        for key, value in {**identity, **configuration}.items():
            self._configure(key, value, ids)
        if not self._wait_until(lambda: self._phase, CONNECT_TIMEOUT):
            raise FlightError("the navdata lacks the options that were asked for: is this an AR.Drone 2.0?")

    def _configure(self, key: str, value: str, ids: tuple[str, ...]) -> None:
        """One flag acknowledges every key, so it must be seen clear before it can be believed set."""
        for _ in range(CONFIG_TRIES):
            if self._ask(lambda: not self._acknowledged(), at.CLEAR_ACKNOWLEDGEMENT) and self._ask(
                self._acknowledged, at.AtCommand("CONFIG_IDS", ids), at.AtCommand("CONFIG", (key, value))
            ):
                return
            with self._changed:
                self._sent = 0  # An earlier client's higher count would make the vehicle ignore us.
        raise FlightError(f"the AR.Drone did not acknowledge {key}: is another program controlling it?")

    def _acknowledged(self) -> bool:
        return bool(self.state & State.CONFIG_ACKNOWLEDGED)

    def _ask(self, answered: Callable[[], bool], *commands: at.AtCommand) -> bool:
        with self._changed:
            self._send(*commands)
            return self._wait_until(answered, CONFIG_TIMEOUT)

    def _send(self, *commands: at.AtCommand) -> None:
        datagram = b"".join(command.encode(number) for number, command in enumerate(commands, self._sent + 1))
        self._sent += len(commands)
        self._sent_at = self._clock()
        with suppress(OSError):
            self._socket.sendto(datagram, self._commands_to)

    def _steer(self, deflection: Deflection) -> None:
        self._send(at.steering(deflection))

    def _perform(self, manoeuvre: Manoeuvre) -> None:
        in_emergency = self.state & State.EMERGENCY
        match manoeuvre:
            case Manoeuvre.CUT_MOTORS if not in_emergency:
                self._send(at.TOGGLE_EMERGENCY)
            case Manoeuvre.TAKE_OFF if in_emergency:
                self._send(at.TOGGLE_EMERGENCY)
            case Manoeuvre.TAKE_OFF:
                self._send(at.FLY)
            case Manoeuvre.CANCEL_LANDING if self._phase is Phase.LANDING:
                self._send(at.FLY)
            case Manoeuvre.LAND:
                self._send(at.LAND)

    def trim(self) -> None:
        """Tells the vehicle that it stands level, which in the air would send it off sideways."""
        with self._changed:
            if self._phase is Phase.GROUNDED:
                self._send(at.FLAT_TRIM)

    def _tend(self) -> None:
        now = self._clock()
        if now - max(self._heard_at, self._woken_at) > NAVDATA_SILENCE:
            self._woken_at, self._sequence = now, 0
            with suppress(OSError):
                self._socket.sendto(WAKE_UP, self._navdata_from)
        if now - self._sent_at > KEEP_ALIVE_PERIOD or self.state & State.WATCHDOG:
            self._send(at.RESET_WATCHDOG)

    def _receive(self, datagram: bytes, sender: str) -> None:
        navdata = parse_navdata(datagram) if sender == self._navdata_from[0] else None
        if navdata is None:
            return
        if navdata.state & State.WATCHDOG and not self.state & State.WATCHDOG:
            self._sequence = 0
        if 0 <= self._sequence - navdata.sequence < REORDERING:
            return
        if navdata.state & ~self.state & State.EMERGENCY:
            self._send(at.LAND)  # Releases the toggle, so that it can work again.
        self.state, self._sequence, self._heard_at = navdata.state, navdata.sequence, self._clock()
        self._report(navdata)

    def _report(self, navdata: Navdata) -> None:
        if (motion := navdata.motion) is None:
            return
        before, self._phase = self._phase, phase_of(navdata.state, motion.control_state)
        if (before, self._phase) == (Phase.LANDING, Phase.GROUNDED):
            self._send(at.LAND)  # A cancellation that came too late would be taken for a take-off.
        time = self._vehicle_clock.when(motion.stamp, self._heard_at) - NAVDATA_DELAY
        if time - self._reported_at >= REPORT_PERIOD:
            self._reported_at = time
            self._reports.append(
                Report(
                    time,
                    self._phase,
                    motion.world_from_body,
                    motion.velocity,
                    motion.altitude,
                    motion.battery,
                    motion.specific_force,
                )
            )


def _socket_facing(address: tuple[str, int]) -> socket.socket:
    """Bound to the one interface that leads to the vehicle."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(address)
        interface = probe.getsockname()[0]
    endpoint = socket.socket(type=socket.SOCK_DGRAM)
    endpoint.bind((interface, 0))
    return endpoint
