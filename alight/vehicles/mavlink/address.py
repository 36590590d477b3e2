"""`vehicle.link`, as pymavlink and MAVSDK users write it."""

import re
from dataclasses import dataclass
from typing import Literal

from alight.errors import InputError

DEFAULT_BAUD = 921_600
HIGHEST_PORT = 65_535

_NETWORK = re.compile(r"(udpin|udpout|udp|tcpout|tcp):(?://)?([\w.-]*):(\d{1,5})", re.IGNORECASE | re.ASCII)
_SERIAL = re.compile(r"(?:serial:(?://)?)?(/[^\0]+?)(?:[:,] ?([1-9]\d{2,6}))?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, slots=True)
class Address:
    kind: Literal["udpin", "udpout", "tcp", "serial"]
    place: str
    """A host or a device."""
    number: int
    """A port or a baud rate."""


def parse_address(link: str | None) -> Address:
    text = (link or "").strip()
    if serial := _SERIAL.fullmatch(text):
        return Address("serial", serial[1], int(serial[2] or DEFAULT_BAUD))
    network = _NETWORK.fullmatch(text)
    if network and 0 < int(network[3]) <= HIGHEST_PORT:
        scheme, host, port = network[1].lower(), network[2], int(network[3])
        if scheme in ("udp", "udpin"):
            return Address("udpin", host, port)
        if host:
            return Address("udpout" if scheme == "udpout" else "tcp", host, port)
    raise InputError(
        f"vehicle.link: '{text}' is not udpin:HOST:PORT, udpout:HOST:PORT, tcp:HOST:PORT, "
        f"or a serial port such as /dev/ttyAMA0:{DEFAULT_BAUD}"
    )
