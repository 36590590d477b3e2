import pytest

from alight.frames import from_euler
from alight.vehicles.parrot.piloting import Phase, Report
from alight.vehicles.parrot.reckoning import DeadReckoning


def report(time, velocity=(0, 0, 0), altitude=2.0, phase=Phase.FLYING, heading=0.0):
    return Report(time, phase, from_euler(0, 0, heading), velocity, altitude)


def last_position(reports):
    return list(map(DeadReckoning().locate, reports))[-1]


def test_steady_acceleration_at_five_samples_a_second():
    position = last_position(report(n / 5, (n / 5, -0.5, 0)) for n in range(21))
    assert position == pytest.approx((4**2 / 2, -2, 2))


@pytest.mark.parametrize("rate", [5, 50])
def test_a_deck_passing_under_the_sonar_is_no_descent(rate):
    reckoning = DeadReckoning()
    for n in range(3 * rate):
        time = n / rate
        height = 2 - 0.3 * time
        sonar = height - 0.5 * (1 <= time < 2)
        assert reckoning.locate(report(time, (0, 0, -0.3), sonar))[2] == pytest.approx(height)


def test_altitude_corrects_a_biased_vertical_speed():
    assert last_position(report(n / 50, (0, 0, 0.1)) for n in range(500))[2] == pytest.approx(2)


def test_the_sonar_waking_up_after_take_off_gives_the_height():
    rising = [
        report(0, altitude=None, phase=Phase.GROUNDED),
        report(0.02, altitude=0.25, phase=Phase.TAKING_OFF),
    ]
    assert last_position(rising)[2] == pytest.approx(0.25)


def test_a_vehicle_that_has_landed_on_a_deck_stays_there():
    landed = [report(0, altitude=0.5), report(0.2, (0.1, 0, 0), altitude=0.0, phase=Phase.GROUNDED)]
    assert last_position(landed) == (0, 0, 0.5)


def test_a_compass_jump_is_a_reset_and_a_fast_turn_through_south_is_not():
    reckoning = DeadReckoning()
    for n in range(100):
        reckoning.locate(report(n / 50, heading=n / 50 * 3))
    assert reckoning.reset_count == 0
    reckoning.locate(report(2, heading=7))
    assert reckoning.reset_count == 1
