"""The autopilot's end of a UDP link."""

import random
from collections.abc import Iterator

from pymavlink.dialects.v20 import common as mavlink

from alight.sim.emulators.ports import LOOPBACK, datagrams, udp_socket
from alight.vehicles.mavlink.transport import Message, parse_datagram

SYSTEM, COMPONENT = 1, 1


class Endpoint:
    """Sends to a known port, and to anyone else who has spoken."""

    def __init__(self, own_port: int, client_port: int, seed: int) -> None:
        self.loss = 0.0
        """The share of packets that is lost, each way."""
        self._random = random.Random(seed)
        self._socket = udp_socket(own_port)
        self.port: int = self._socket.getsockname()[1]
        self._clients = {(LOOPBACK, client_port)}
        self._codec = mavlink.MAVLink(self, SYSTEM, COMPONENT)

    def receive(self) -> Iterator[Message]:
        for data, sender in datagrams(self._socket):
            if self._random.random() >= self.loss:
                for message in filter(_is_for_us, parse_datagram(data)):
                    self._clients.add(sender)
                    yield message

    def send(self, message: Message) -> None:
        self._codec.send(message)

    def write(self, packet: bytes) -> None:
        if self._random.random() >= self.loss:
            for client in self._clients:
                self._socket.sendto(packet, client)

    def close(self) -> None:
        self._socket.close()


def _is_for_us(message: Message) -> bool:
    return (
        getattr(message, "target_system", 0) in (0, SYSTEM)
        and getattr(message, "target_component", 0) in (0, COMPONENT)
        and (message.get_srcSystem(), message.get_srcComponent()) != (SYSTEM, COMPONENT)
    )
