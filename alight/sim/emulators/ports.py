"""Non-blocking sockets on loopback, the only place where emulators serve. Port 0 picks a private one."""

import socket
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit

LOOPBACK = "127.0.0.1"
ON_THIS_MACHINE = (LOOPBACK, "localhost", "0.0.0.0", "")
LARGEST_DATAGRAM = 65_535

Address = tuple[str, int]


def udp_socket(port: int = 0) -> socket.socket:
    endpoint = socket.socket(type=socket.SOCK_DGRAM)
    endpoint.setblocking(False)
    endpoint.bind((LOOPBACK, port))
    return endpoint


def tcp_server(port: int = 0) -> socket.socket:
    server = socket.create_server((LOOPBACK, port))
    server.setblocking(False)
    return server


def datagrams(endpoint: socket.socket) -> Iterator[tuple[bytes, Address]]:
    """All that is waiting, with each sender's address."""
    with suppress(BlockingIOError):
        while True:
            yield endpoint.recvfrom(LARGEST_DATAGRAM)


def free_udp_port() -> int:
    """A port for the client to bind. It is even and the next is free too, as RTP and RTCP need."""
    while True:
        with udp_socket() as first, suppress(OSError):
            port: int = first.getsockname()[1]
            if port % 2 == 0:
                udp_socket(port + 1).close()
                return port


def loopback_port(url: str | None, scheme: str) -> int | None:
    """The port at which a mission expects its video, if an emulator can serve it there."""
    with suppress(ValueError):
        parts = urlsplit(url or "")
        if parts.scheme == scheme and (parts.hostname or "") in ON_THIS_MACHINE:
            return parts.port
    return None
