"""MAVLink messages over UDP, TCP and serial ports. Writing never blocks: what does not fit is lost."""

import os
import select
import socket
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

import serial
from pymavlink.dialects.v20 import common as mavlink

from alight.vehicles.mavlink.address import Address

Message = Any

READ_SIZE = 65_535
CONNECT_TIMEOUT = 2.0
RECONNECT_PAUSE = 0.2


class Parser:
    """Finds the messages in a stream of bytes, and skips what is damaged or not in the common dialect."""

    def __init__(self) -> None:
        self._codec = mavlink.MAVLink(None)
        self._codec.robust_parsing = True

    def feed(self, data: bytes) -> list[Message]:
        return [message for message in self._codec.parse_buffer(data) or () if message.get_msgId() >= 0]


def parse_datagram(data: bytes) -> list[Message]:
    """Starts afresh, so that one truncated datagram cannot swallow the next."""
    return Parser().feed(data)


class Transport(ABC):
    @abstractmethod
    def receive(self, timeout: float) -> list[Message]: ...

    @abstractmethod
    def write(self, packet: bytes) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def reply_to_sender(self) -> None:  # noqa: B027
        """The messages last received came from the vehicle."""


class Udp(Transport):
    def __init__(self, address: Address) -> None:
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._sender: tuple[str, int] | None = None
        self._vehicle: tuple[str, int] | None = None
        try:
            if address.kind == "udpin":
                self._socket.bind((address.place, address.number))
            else:
                self._socket.connect((address.place, address.number))
                self._vehicle = self._socket.getpeername()
        except OSError:
            self._socket.close()
            raise

    def receive(self, timeout: float) -> list[Message]:
        with suppress(OSError):
            if select.select([self._socket], [], [], timeout)[0]:
                data, self._sender = self._socket.recvfrom(READ_SIZE)
                return parse_datagram(data)
        return []

    def reply_to_sender(self) -> None:
        self._vehicle = self._sender

    def write(self, packet: bytes) -> None:
        if self._vehicle is not None:
            with suppress(OSError):
                self._socket.sendto(packet, self._vehicle)

    def close(self) -> None:
        self._socket.close()


class Stream(Transport):
    """A TCP connection or a serial port, which is opened again whenever it breaks."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._parser = Parser()
        self._channel = self._connect()

    def _connect(self) -> Any:
        if self._address.kind == "serial":
            return serial.Serial(self._address.place, self._address.number, timeout=0, exclusive=True)
        channel = socket.create_connection((self._address.place, self._address.number), CONNECT_TIMEOUT)
        channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        channel.setblocking(False)
        return channel

    def receive(self, timeout: float) -> list[Message]:
        with suppress(OSError, ValueError):
            if not select.select([self._channel], [], [], timeout)[0]:
                return []
            if data := os.read(self._channel.fileno(), READ_SIZE):
                return self._parser.feed(data)
        self._channel.close()
        time.sleep(RECONNECT_PAUSE)
        with suppress(OSError):
            self._channel, self._parser = self._connect(), Parser()
        return []

    def write(self, packet: bytes) -> None:
        with suppress(OSError):
            os.write(self._channel.fileno(), packet)

    def close(self) -> None:
        self._channel.close()


def open_transport(address: Address) -> Transport:
    return Udp(address) if address.kind in ("udpin", "udpout") else Stream(address)
