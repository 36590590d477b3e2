import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.frames import GRAVITY, UP, conjugate, dot, norm, rotate
from alight.vehicles.ardrone.link import phase_of
from alight.vehicles.ardrone.navdata import State, parse_navdata
from alight.vehicles.parrot.piloting import Phase, to_compass_angles

BOOTSTRAP = bytes.fromhex("88776655 100c804f 01000000 00000000 ffff0800 a6020000")


def option(tag, body):
    return struct.pack("<HH", tag, len(body) + 4) + body


def sealed(options, magic=0x55667788):
    body = struct.pack("<4I", magic, 1, 5, 0) + options
    return body + option(0xFFFF, struct.pack("<I", sum(body)))


def flying(yaw=90_000.0, altitude=1500, forward=500.0):
    return (
        option(0, struct.pack("<2I3fi3f", 3 << 16, 80, 0, 0, yaw, altitude, forward, 250, 0))
        + option(1, struct.pack("<I", 2047 << 21 | 500_000))
        + option(27, b"odd")
        + option(3, struct.pack("<fH3f", 0, 0, 0, 0, -1000))
        + option(10, struct.pack("<if", 0, 300))
    )


@pytest.mark.parametrize("name", ["navdata-original.bin", "navdata-spliced-gps.bin"])
def test_a_real_packet(shared_data, name):
    navdata = parse_navdata((shared_data / "ardrone" / name).read_bytes())
    motion = navdata.motion
    assert (navdata.state, navdata.sequence) == (0x4F8000D0, 300711)
    assert phase_of(navdata.state, motion.control_state) is Phase.GROUNDED
    assert (motion.battery, motion.altitude) == (0.5, None)
    assert motion.stamp == pytest.approx(362.979125)
    angles = [math.degrees(angle) for angle in to_compass_angles(motion.world_from_body)]
    assert angles == pytest.approx([0.550, 2.974, 1.933])


def test_a_real_accelerometer_leans_the_way_the_attitude_says(shared_data):
    motion = parse_navdata((shared_data / "ardrone" / "navdata-original.bin").read_bytes()).motion
    up_in_body = rotate(conjugate(motion.world_from_body), UP)
    assert dot(up_in_body, motion.specific_force) / norm(motion.specific_force) > math.cos(math.radians(3))
    assert all(a * b > 0 for a, b in zip(up_in_body, motion.specific_force, strict=True))


def test_a_real_bootstrap_packet_has_state_but_no_motion():
    navdata = parse_navdata(BOOTSTRAP)
    assert navdata.state & State.BOOTSTRAP
    assert navdata.motion is None


@pytest.mark.parametrize("magic", [0x55667788, 0x55667789])
def test_millimetres_along_the_heading_become_metres_in_the_world(magic):
    motion = parse_navdata(sealed(flying(), magic)).motion
    assert motion.velocity == pytest.approx((0.5, -0.25, -0.3))  # Facing east: right is south.
    assert (motion.altitude, motion.stamp) == (1.5, 2047.5)
    assert motion.specific_force == pytest.approx((0, 0, GRAVITY))


@pytest.mark.parametrize(
    "packet",
    [
        sealed(flying(forward=math.nan)),
        sealed(flying(yaw=math.inf)),
        sealed(flying(), magic=0),
        sealed(struct.pack("<HH", 9, 0) + flying()),
        sealed(option(0, b"short") + flying()),
    ],
    ids=["nan", "infinity", "magic", "empty option", "short option"],
)
def test_nonsense_under_a_good_checksum_is_refused(packet):
    assert parse_navdata(packet) is None


@given(st.data())
def test_any_damaged_byte_or_truncation_is_refused(data):
    packet = bytearray(sealed(flying()))
    assert parse_navdata(bytes(packet[: data.draw(st.integers(0, len(packet) - 1))])) is None
    packet[data.draw(st.integers(0, len(packet) - 7))] ^= data.draw(st.integers(1, 255))
    assert parse_navdata(bytes(packet)) is None


@given(st.lists(st.tuples(st.sampled_from([0, 1, 3, 10, 99]), st.binary(min_size=32, max_size=40))))
def test_random_options_give_finite_motion_or_none(options):
    navdata = parse_navdata(sealed(b"".join(option(*each) for each in options)))
    if navdata and navdata.motion:
        assert all(map(math.isfinite, navdata.motion.velocity + navdata.motion.world_from_body))
