import pytest

from alight.vehicles.sender_clock import SenderClock


def test_a_held_up_message_shows_its_age():
    clock = SenderClock()
    times = [clock.when(500 + sent, 7 + sent + delay) for sent, delay in [(0, 0.1), (1, 0), (2, 0.6), (3, 0)]]
    assert times == pytest.approx([7.1, 8, 9, 10], abs=0.002)


def test_a_clock_that_wraps_or_stands_still_never_turns_time_back():
    clock = SenderClock()
    assert [clock.when(*pair) for pair in [(2047.9, 1.0), (0.0, 1.1), (0.0, 1.2)]] == [1.0, 1.1, 1.2]


def test_a_slow_clock_does_not_make_messages_ever_older():
    clock = SenderClock()
    assert [clock.when(second * 0.9998, second) for second in range(1000)][-1] == 999


def test_a_lasting_delay_does_not_make_every_frame_look_stale():
    clock = SenderClock(longest_hold=0.1)
    assert [clock.when(sent, sent + delay) for sent, delay in [(0, 0), (1, 0.5), (2, 0.5)]] == [0, 1.4, 2.4]
