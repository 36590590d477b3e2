import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.vehicles.ardrone.camera import decode_pave
from alight.vehicles.ardrone.pave import PaveParser


def framed(number, payload, header_size=64, payload_size=None):
    size = len(payload) if payload_size is None else payload_size
    header = b"PaVE\x02\x04" + struct.pack("<HI8xI", header_size, size, number)
    return header.ljust(header_size, b"\0") + payload


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


def pictures_in(stream):
    return (image for _, image in decode_pave(stream))


def capture(shared_data, name):
    return (shared_data / "ardrone" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "frames", "first", "decoded"),
    [
        ("pave.bin", 20, (17368, 1792570814, False, 2632), 17),
        ("pave-68.bin", 5, (245401, 8015353, True, 10180), 5),
        ("pave-76.bin", 1, (6715, 224820, True, 13556), 1),
    ],
)
def test_real_streams_with_each_header_size(shared_data, name, frames, first, decoded):
    data = capture(shared_data, name)
    found = PaveParser().feed(data)
    assert len(found) == frames
    assert (found[0].number, round(found[0].stamp * 1000), found[0].is_key, len(found[0].payload)) == first
    pictures = list(pictures_in(pieces(data, 500)))
    assert [picture.shape for picture in pictures] == [(360, 640)] * decoded
    assert pictures[-1].std() > 10


def test_after_a_missing_frame_nothing_is_shown_until_a_key_frame(shared_data):
    packets = [b"PaVE" + part for part in capture(shared_data, "pave.bin").split(b"PaVE")[1:]]
    numbers = [PaveParser().feed(packet)[0].number for packet in packets]
    del packets[numbers.index(17570)]
    assert len(list(pictures_in(packets))) == 5 + 2  # 17565 to 17569, then 17580 and 17581.


def test_damage_in_a_real_stream_costs_pictures_but_not_the_stream(shared_data):
    data = bytearray(capture(shared_data, "pave.bin"))
    for offset in range(12_000, 60_000, 997):
        data[offset] ^= 0x5A
    intact = list(pictures_in(pieces(capture(shared_data, "pave.bin"), 500)))
    assert (list(pictures_in(pieces(bytes(data), 500)))[-1] == intact[-1]).all()


@given(st.lists(st.binary(min_size=1, max_size=90), max_size=5), st.binary(max_size=40), st.integers(1, 200))
def test_frames_survive_any_splitting_and_rubbish_between_them(payloads, rubbish, size):
    stream = b"".join(rubbish + framed(n, payload, 64 + 4 * n) for n, payload in enumerate(payloads))
    parser = PaveParser()
    assert [frame.payload for piece in pieces(stream, size) for frame in parser.feed(piece)] == payloads


@pytest.mark.parametrize("bad", [framed(1, b"x", payload_size=2**31), framed(1, b"x" * 50, header_size=0)])
def test_an_absurd_size_does_not_swallow_the_next_frame(bad):
    assert [frame.number for frame in PaveParser().feed(bad + framed(2, b"y"))] == [2]
