"""pyparrot's connection, with every part replaced that blocks, prints or dies on a damaged datagram."""

import json
import math
import socket
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pyparrot.commandsandsensors.DroneCommandParser import DroneCommandParser
from pyparrot.commandsandsensors.DroneSensorParser import DroneSensorParser, get_data_format_and_size
from pyparrot.networking.wifiConnection import WifiConnection

from alight.errors import FlightError
from alight.vehicles.bebop.frames import (
    ACKNOWLEDGEMENT_OFFSET,
    MESSAGE_ID,
    Buffer,
    Kind,
    SequenceFilter,
    split_frames,
)
from alight.vehicles.vehicle import Clock

HANDSHAKE_TIMEOUT = 4.0
LARGEST_REPLY = 4096
RETRY_PERIOD = 0.15
SENDS_PER_COMMAND = 6

Event = tuple[str, tuple[Any, ...]]
"""Its name in Parrot's catalogue, and its arguments."""

WANTED_EVENTS = (
    "common.SettingsState.AllSettingsChanged",
    "common.CommonState.AllStatesChanged",
    "common.CommonState.BatteryStateChanged",
    "ardrone3.PilotingState.FlyingStateChanged",
    "ardrone3.PilotingState.AlertStateChanged",
    "ardrone3.PilotingState.NavigateHomeStateChanged",
    "ardrone3.PilotingState.SpeedChanged",
    "ardrone3.PilotingState.AttitudeChanged",
    "ardrone3.PilotingState.AltitudeChanged",
    "ardrone3.PilotingSettingsState.MaxAltitudeChanged",
    "ardrone3.PilotingSettingsState.MaxTiltChanged",
    "ardrone3.SpeedSettingsState.MaxVerticalSpeedChanged",
    "ardrone3.SpeedSettingsState.MaxRotationSpeedChanged",
    "ardrone3.PictureSettingsState.VideoStabilizationModeChanged",
    "ardrone3.CameraState.Orientation",
    "ardrone3.CameraState.OrientationV2",
)


class Connection(WifiConnection):  # type: ignore[misc]
    """pyparrot still builds each frame and decodes each event. Not safe for two threads at once."""

    def __init__(self, host: str, clock: Clock) -> None:
        super().__init__(drone=None, ip_address=host)
        # pyparrot sends its urgent frames with a type that Parrot's library does not use for them.
        self.data_types_by_name["LOW_LATENCY_DATA"] = Kind.DATA_TO_ACKNOWLEDGE
        self._clock = clock
        self._commands = DroneCommandParser()
        self._events = DroneSensorParser(self.drone_type)
        self._wanted = dict(map(self._describe, WANTED_EVENTS))
        self._filter = SequenceFilter()
        self._unacknowledged: deque[tuple[int, bytes]] = deque()
        self._sends = 0
        self._sent_at = -math.inf

    def shake_hands(self, port: int, telemetry_port: int, video_port: int) -> socket.socket:
        """Returns the socket on which the vehicle's datagrams will arrive."""
        request = {
            "d2c_port": telemetry_port,
            "controller_type": "computer",
            "controller_name": "alight",
            "arstream2_client_stream_port": video_port,
            "arstream2_client_control_port": video_port + 1,
        }
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        try:
            with socket.create_connection((self.ip_address, port), HANDSHAKE_TIMEOUT) as stream:
                self._socket.bind((stream.getsockname()[0], telemetry_port))
                stream.sendall(json.dumps(request).encode())
                reply = json.loads(stream.recv(LARGEST_REPLY).rstrip(b"\0"))
            if reply["status"] != 0:
                raise ConnectionRefusedError("it refused; is another controller connected?")
            self._commands_to = (self.ip_address, int(reply["c2d_port"]) & 0xFFFF)
        except (OSError, ValueError, LookupError, TypeError) as error:
            self._socket.close()
            raise FlightError(f"cannot connect to a Bebop at {self.ip_address}: {error}") from error
        return self._socket

    @property
    def is_idle(self) -> bool:
        return not self._unacknowledged

    def command(self, name: str, *arguments: tuple[str, float], reliably: bool = True) -> None:
        """`name` is as in `WANTED_EVENTS`, and each argument is a type from the catalogue and a value."""
        types, values = [kind for kind, _ in arguments], [value for _, value in arguments]
        self.send_param_command_packet(self._identify(name), values, types, ack=reliably)

    def cut_motors(self) -> None:
        """pyparrot's own `emergency_land` sends an ordinary landing."""
        self.send_noparam_high_priority_command_packet(self._identify("ardrone3.Piloting.Emergency"))

    def retry(self) -> None:
        """Reliable commands go one at a time, since the vehicle drops any that a later one has overtaken."""
        if self._unacknowledged and self._clock() - self._sent_at >= RETRY_PERIOD:
            self.safe_send(self._unacknowledged[0][1])
            self._sent_at, self._sends = self._clock(), self._sends + 1
            if self._sends == SENDS_PER_COMMAND:
                self._move_on()

    def events_in(self, datagram: bytes) -> Iterator[Event]:
        for frame in split_frames(datagram):
            if frame.buffer == Buffer.PING:
                self._send_pong(frame.payload)
            elif frame.buffer == Buffer.COMMANDS + ACKNOWLEDGEMENT_OFFSET:
                if self._unacknowledged and frame.payload == bytes([self._unacknowledged[0][0]]):
                    self._move_on()
            elif frame.buffer in (Buffer.EVENTS, Buffer.TELEMETRY):
                if frame.kind == Kind.DATA_TO_ACKNOWLEDGE:
                    self.ack_packet(frame.buffer, frame.sequence)
                if self._filter.is_new(frame) and (event := self._decode(frame.payload)):
                    yield event

    def send_command_packet_ack(self, packet: bytes, seq_id: int) -> None:
        self._unacknowledged.append((seq_id, packet))
        self.retry()

    def send_command_packet_noack(self, packet: bytes) -> None:
        self.safe_send(packet)

    def safe_send(self, packet: bytes) -> None:
        with suppress(OSError):
            self._socket.sendto(packet, self._commands_to)

    def _move_on(self) -> None:
        self._unacknowledged.popleft()
        self._sends, self._sent_at = 0, -math.inf

    def _identify(self, name: str) -> tuple[int, int, int]:
        return self._commands.get_command_tuple(*name.split("."))

    def _describe(self, name: str) -> tuple[bytes, tuple[str, int]]:
        identity = self._identify(name)
        _, types = self._events._parse_sensor_tuple(identity)
        size = MESSAGE_ID.size + sum(get_data_format_and_size(b"", kind)[1] for kind in types)
        return MESSAGE_ID.pack(*identity), (name.rpartition(".")[2], size)

    def _decode(self, payload: bytes) -> Event | None:
        """Only whole, known events reach pyparrot, which prints its complaints about the others."""
        name, size = self._wanted.get(payload[: MESSAGE_ID.size], (None, 0))
        if name is None or len(payload) < size:
            return None
        values = tuple(value for _, value, *_ in self._events.extract_sensor_values(payload))
        return (name, values) if all(map(math.isfinite, values)) else None
