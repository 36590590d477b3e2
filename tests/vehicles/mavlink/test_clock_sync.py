import random

import pytest

from alight.vehicles.mavlink.clock_sync import ClockSync

THEIR_LEAD = 5000.0


def test_slow_and_lopsided_exchanges_do_not_move_the_offset():
    sync, draw = ClockSync(), random.Random(1)
    for count in range(200):
        asked, out, back = count / 10, 0.002 + draw.expovariate(100), 0.002 + draw.expovariate(20)
        sync.exchanged(asked, asked + out + THEIR_LEAD, asked + out + back)
    assert sync.ours(19.9 + THEIR_LEAD, arrival=20.3) == pytest.approx(19.9, abs=0.005)


def test_an_answer_to_someone_else_is_ignored():
    sync = ClockSync()
    sync.exchanged(1.7e9, THEIR_LEAD, 1.0)
    sync.exchanged(-300.0, THEIR_LEAD, 1.0)
    assert sync.round_trip is None


def test_without_answers_a_delayed_message_still_shows_its_age():
    sync = ClockSync()
    sync.ours(THEIR_LEAD + 1.0, arrival=1.01)
    assert sync.ours(THEIR_LEAD + 1.1, arrival=1.5) == pytest.approx(1.11, abs=0.001)


def test_no_sample_is_dated_after_its_arrival():
    sync = ClockSync()
    sync.exchanged(0.0, THEIR_LEAD, 0.01)
    assert sync.ours(THEIR_LEAD + 9, arrival=1.0) == 1.0
