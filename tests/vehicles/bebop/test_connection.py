"""The wrapper round pyparrot, with byte strings from Parrot's own message definitions."""

import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("pyparrot")

from alight.vehicles.bebop.link import BebopLink
from alight.vehicles.parrot.piloting import HOVER, Deflection, Manoeuvre, Phase

HOST = "127.0.0.1"


def frame(buffer, sequence, payload, kind=2):
    return struct.pack("<BBBI", kind, buffer, sequence % 256, len(payload) + 7) + payload


def event(project, group, command, layout="", *values):
    return struct.pack(f"<BBH{layout}", project, group, command, *values)


def motion(north=0.0, east=0.0, down=0.0):
    return [event(1, 4, 5, "3f", north, east, down), event(1, 4, 6, "3f", 0, 0, 0), event(1, 4, 8, "d", 2.5)]


class Bench:
    def __init__(self):
        self.time, self.sent, self.sequence = 0.0, [], 0
        self.link = BebopLink(HOST, lambda: self.time)
        self.link._connection.safe_send = self.sent.append

    def hear(self, *events):
        frames = [frame(127, self.sequence + n, each) for n, each in enumerate(events)]
        self.sequence += len(events)
        self.link._receive(b"".join(frames), HOST)
        return self.link.take_reports()

    def wait(self, seconds):
        for _ in range(round(seconds / 0.02)):
            self.time += 0.02
            self.link._tend()


@pytest.fixture
def bench():
    return Bench()


@pytest.fixture(scope="module")
def shared_bench():
    return Bench()


def test_sticks_are_roll_pitch_yaw_climb_and_are_rounded(bench):
    bench.link.fly(Deflection(forward=-0.2, right=0.0999, up=-0.4, clockwise=0.3), None)
    bench.link.fly(HOVER, None)
    assert bench.sent == [
        frame(10, 1, bytes.fromhex("01 00 02 00 01 0a ec 1e d8 00 00 00 00")),
        frame(10, 2, bytes.fromhex("01 00 02 00 00 00 00 00 00 00 00 00 00")),
    ]


def test_cutting_the_motors_sends_the_real_emergency(bench):
    bench.link.fly(HOVER, Manoeuvre.CUT_MOTORS)
    assert bench.sent[0] == frame(12, 1, event(1, 0, 4), kind=4)


def test_a_command_is_repeated_until_acknowledged_and_the_next_waits(bench):
    bench.link.tell("ardrone3.Piloting.TakeOff")
    bench.link.tell("ardrone3.Piloting.Landing")
    bench.wait(0.4)
    bench.link._receive(frame(139, 0, b"\x01", kind=1), HOST)
    bench.wait(5)
    assert (
        bench.sent == [frame(11, 1, event(1, 0, 1), kind=4)] * 3 + [frame(11, 2, event(1, 0, 3), kind=4)] * 6
    )


def test_pings_and_events_are_answered(bench):
    bench.link._receive(frame(0, 3, b"ping") + frame(126, 9, event(0, 5, 1, "B", 40), kind=4), HOST)
    assert bench.sent == [frame(1, 1, b"ping"), frame(254, 0, b"\x09", kind=1)]


def test_a_report_needs_all_three_parts_anew_and_turns_north_east_down_round(bench):
    speed, *rest = motion(north=1, east=2, down=0.5)
    assert not bench.hear(event(1, 4, 1, "I", 2), speed)
    (report,) = bench.hear(*rest)
    assert (report.velocity, report.altitude, report.phase) == ((2, 1, -0.5), 2.5, Phase.FLYING)
    assert report.battery is None  # pyparrot would say that it is full.
    assert not bench.hear(*rest)


def test_after_a_lost_datagram_the_parts_of_two_rounds_are_never_mixed(bench):
    speed, attitude, _ = motion()
    assert not bench.hear(event(1, 4, 1, "I", 2), attitude, event(1, 4, 8, "d", 1.0))
    bench.wait(0.2)
    assert not bench.hear(speed)
    assert [report.altitude for report in bench.hear(*motion()[1:])] == [2.5]


def test_a_repeated_datagram_or_a_strangers_is_no_news(bench):
    bench.hear(event(1, 4, 1, "I", 2), *motion())
    bench.link._receive(b"".join(frame(127, 9 + n, e) for n, e in enumerate(motion())), "127.0.0.2")
    bench.sequence -= 3
    assert not bench.hear(*motion())


@pytest.mark.parametrize(
    "events", [[event(1, 4, 1, "I", 9)], [event(1, 4, 1, "I", 3), event(1, 4, 3, "2I", 1, 2)]]
)
def test_an_unknown_state_or_a_return_home_is_a_failsafe(bench, events):
    assert bench.hear(*events, *motion())[0].phase is Phase.FAILSAFE


def test_unknown_short_and_non_finite_events_are_dropped_in_silence(bench, capfd):
    damaged = [event(1, 99, 0), event(1, 4, 5, "f", 1), event(1, 4, 5, "3f", math.nan, 0, 0), b"\x01"]
    assert not bench.hear(event(1, 4, 1, "I", 2), *damaged, *motion()[1:])
    assert capfd.readouterr().out == ""


@given(st.data())
def test_a_damaged_datagram_never_raises_or_gives_a_non_finite_report(shared_bench, data):
    first = data.draw(st.integers(0, 255))
    events = [event(1, 4, 1, "I", 2), *motion()]
    datagram = bytearray(b"".join(frame(127, first + n, each) for n, each in enumerate(events)))
    for place, value in data.draw(
        st.lists(st.tuples(st.integers(0, len(datagram) - 1), st.integers(0, 255)))
    ):
        datagram[place] = value
    shared_bench.link._receive(bytes(datagram[: data.draw(st.integers(0, 2 * len(datagram)))]), HOST)
    for report in shared_bench.link.take_reports():
        assert all(map(math.isfinite, (*report.velocity, *report.world_from_body, report.altitude)))


def test_a_frame_of_size_zero_does_not_loop_for_ever(bench):
    bench.link._receive(struct.pack("<BBBI", 2, 0, 0, 0) * 3, HOST)
    assert not bench.sent
