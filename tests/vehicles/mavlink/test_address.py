from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.errors import InputError
from alight.vehicles.mavlink.address import Address, parse_address


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("udpin:127.0.0.1:14540", Address("udpin", "127.0.0.1", 14540)),
        (" UDP://:14540 ", Address("udpin", "", 14540)),
        ("udpout://localhost:14580", Address("udpout", "localhost", 14580)),
        ("tcp:127.0.0.1:5760", Address("tcp", "127.0.0.1", 5760)),
        ("/dev/ttyAMA0", Address("serial", "/dev/ttyAMA0", 921_600)),
        ("/dev/ttyUSB0,57600", Address("serial", "/dev/ttyUSB0", 57_600)),
        ("serial:///dev/serial0:460800", Address("serial", "/dev/serial0", 460_800)),
        (
            "/dev/serial/by-path/usb-0:1.3:1.0",
            Address("serial", "/dev/serial/by-path/usb-0:1.3:1.0", 921_600),
        ),
    ],
)
def test_links_as_people_write_them(link, address):
    assert parse_address(link) == address


@pytest.mark.parametrize(
    "link", [None, "", "14540", "udpin:127.0.0.1", "udpin:a:0", "tcp::5760", "udp:a:70000"]
)
def test_anything_else_is_refused_with_the_forms(link):
    with pytest.raises(InputError, match=r"vehicle\.link.*udpin:HOST:PORT"):
        parse_address(link)


@given(st.sampled_from(["", "udp:", "tcp://a:", "/dev/"]), st.text())
def test_no_text_raises_anything_else(start, rest):
    with suppress(InputError):
        assert parse_address(start + rest).number > 0
