import pytest

from alight.frames import IDENTITY, ZERO, clip
from alight.messages import Telemetry
from alight.mission.contact import ContactSense


def stalled_after(stopping_time):
    """Seconds from the end of a 0.4 m/s descent that is still asked for, until it counts as stalled."""
    sense, stopped_at = ContactSense(climb_lag=0.25), 1 + stopping_time
    for tick in range(200):
        time = tick / 50
        sink = 0.4 * clip((stopped_at - time) / stopping_time, 0.0, 1.0)
        sense.update(Telemetry(time, ZERO, (0.0, 0.0, -sink), IDENTITY), 0.0, -0.4)
        if sense.stalled:
            return time - stopped_at
    return None


def test_a_deck_that_stops_the_descent_at_once_is_believed_at_once():
    assert stalled_after(0.06) == pytest.approx(0.05, abs=0.03)


def test_an_updraught_that_slows_it_gradually_has_to_last():
    assert 0.15 < stalled_after(0.4) < 0.35
