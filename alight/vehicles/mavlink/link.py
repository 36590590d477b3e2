"""The conversation with one autopilot: heartbeats, clock sync, acknowledged commands and parameters."""

import logging
import math
import struct
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pymavlink.dialects.v20 import common as mavlink

from alight.vehicles.mavlink.clock_sync import ClockSync
from alight.vehicles.mavlink.transport import Message, Transport
from alight.vehicles.vehicle import Clock

OUR_SYSTEM = 254
OUR_COMPONENT = mavlink.MAV_COMP_ID_ONBOARD_COMPUTER
HEARTBEAT_PERIOD = 0.5
TIMESYNC_PERIOD = 0.1
RETRY_PERIOD = 0.2
ATTEMPTS = 6
POLL_PERIOD = 0.005
COMMAND_PARAMETERS = 7

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Errand:
    """A command on its way. An acknowledgement names only the command, so each has one errand at a time."""

    parameters: tuple[float, ...]
    sent_at: float = -math.inf
    attempts: int = 0
    result: int | None = None


class Link:
    """Listens on a thread of its own, which also calls `listener` with each message from the autopilot."""

    def __init__(
        self,
        transport: Transport,
        clock: Clock,
        system: int | None,
        listener: Callable[[Message, float], None],
    ) -> None:
        self.system = system
        self.heartbeat: Message | None = None
        self.other_systems: set[int] = set()
        self.sync = ClockSync()
        self.counts: Counter[int] = Counter()
        self._transport = transport
        self.clock = clock
        self._listener = listener
        self._component = mavlink.MAV_COMP_ID_AUTOPILOT1
        self._codec = mavlink.MAVLink(transport, OUR_SYSTEM, OUR_COMPONENT)
        self._sending = threading.Lock()
        self._errands: dict[int, Errand] = {}
        self._parameters: dict[str, Message] = {}
        self._next_heartbeat = self._next_timesync = -math.inf
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="mavlink", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()
        self._transport.close()

    @property
    def target(self) -> tuple[int | None, int]:
        return self.system, self._component

    def send(self, message: Message) -> None:
        with self._sending:
            self._codec.send(message)

    def ask(self, command: int, *parameters: float, retry_period: float = RETRY_PERIOD) -> Errand:
        """Sends the command unless it has just been sent. Nothing is retried once the calls stop."""
        errand = self._errands.get(command)
        if errand is None or errand.parameters != parameters:
            errand = self._errands[command] = Errand(parameters)
        if self.clock() - errand.sent_at >= retry_period:
            padded = parameters + (0.0,) * (COMMAND_PARAMETERS - len(parameters))
            self.send(
                mavlink.MAVLink_command_long_message(*self.target, command, errand.attempts % 256, *padded)
            )
            errand.sent_at = self.clock()
            errand.attempts += 1
        return errand

    def was_accepted(self, command: int) -> bool:
        return command in self._errands and self._errands[command].result == mavlink.MAV_RESULT_ACCEPTED

    def insist(self, command: int, *parameters: float) -> bool:
        """Blocks until the command is answered or given up, and tells whether it was accepted."""
        self._errands.pop(command, None)
        errand = self.ask(command, *parameters)
        while errand.attempts <= ATTEMPTS and not self.wait(lambda: errand.result is not None, RETRY_PERIOD):
            self.ask(command, *parameters)
        return self.was_accepted(command)

    def read_parameters(self, names: Iterable[str], *, bytewise: bool) -> dict[str, float]:
        """Those that the autopilot has. `bytewise`: an integer travels as its bits, not as its value."""
        wanted = set(names)
        for _ in range(ATTEMPTS):
            for name in wanted - set(self._parameters):
                self.send(mavlink.MAVLink_param_request_read_message(*self.target, name.encode(), -1))
            self.wait(lambda: wanted <= set(self._parameters), RETRY_PERIOD)
        values = {name: _value(self._parameters[name], bytewise) for name in wanted & set(self._parameters)}
        return {name: value for name, value in values.items() if math.isfinite(value)}

    def wait(self, condition: Callable[[], bool], timeout: float) -> bool:
        deadline = self.clock() + timeout
        while not condition() and self.clock() < deadline:
            time.sleep(POLL_PERIOD)
        return condition()

    def poll(self, timeout: float) -> None:
        self._keep_in_touch()
        messages = self._transport.receive(timeout)
        arrival = self.clock()
        for message in filter(self._is_from_vehicle, messages):
            self._transport.reply_to_sender()
            self.counts[message.get_msgId()] += 1
            self._handle(message, arrival)
            self._listener(message, arrival)

    def _listen(self) -> None:
        while not self._closing.is_set():
            self.poll(TIMESYNC_PERIOD)

    def _keep_in_touch(self) -> None:
        now = self.clock()
        if now >= self._next_heartbeat:
            self._next_heartbeat = now + HEARTBEAT_PERIOD
            role = (mavlink.MAV_TYPE_ONBOARD_CONTROLLER, mavlink.MAV_AUTOPILOT_INVALID)
            self.send(mavlink.MAVLink_heartbeat_message(*role, 0, 0, mavlink.MAV_STATE_ACTIVE, 3))
        if now >= self._next_timesync and self.heartbeat is not None:
            self._next_timesync = now + TIMESYNC_PERIOD
            self.send(mavlink.MAVLink_timesync_message(0, round(now * 1e9)))

    def _is_from_vehicle(self, message: Message) -> bool:
        """Ground stations, cameras and other aircraft may share the link."""
        sender = (message.get_srcSystem(), message.get_srcComponent())
        if message.get_type() == "HEARTBEAT" and message.autopilot != mavlink.MAV_AUTOPILOT_INVALID:
            if self.heartbeat is None and self.system in (None, sender[0]):
                self.system, self._component = sender
                self.heartbeat = message
            elif sender[0] != self.system:
                self.other_systems.add(sender[0])
        return self.heartbeat is not None and sender == self.target

    def _handle(self, message: Message, arrival: float) -> None:
        match message.get_type():
            case "TIMESYNC" if message.tc1 == 0:
                self.send(mavlink.MAVLink_timesync_message(round(arrival * 1e9), message.ts1))
            case "TIMESYNC":
                self.sync.exchanged(message.ts1 / 1e9, message.tc1 / 1e9, arrival)
            case "COMMAND_ACK" if message.target_component in (0, OUR_COMPONENT):
                self._acknowledge(message)
            case "PARAM_VALUE":
                self._parameters[message.param_id] = message
            case "STATUSTEXT" if message.severity <= mavlink.MAV_SEVERITY_WARNING:
                log.warning("The autopilot says: %r", message.text)

    def _acknowledge(self, answer: Message) -> None:
        errand = self._errands.get(answer.command)
        if errand is not None and answer.result != mavlink.MAV_RESULT_IN_PROGRESS:
            errand.result = answer.result


def _value(parameter: Message, bytewise: bool) -> float:
    if bytewise and parameter.param_type != mavlink.MAV_PARAM_TYPE_REAL32:
        return struct.unpack("<i", struct.pack("<f", parameter.param_value))[0]
    return parameter.param_value
