from alight.frames import ZERO
from alight.messages import PadEstimate
from alight.mission.alarm import ManoeuvreAlarm


def sensitive_after(probability, speed):
    """Whether a faint sign raises the alarm, after 3 s in which both are functions of time."""
    alarm = ManoeuvreAlarm()
    for tick in range(150):
        time = tick / 50
        pad = PadEstimate(ZERO, (speed(time), 0, 0), ZERO, 0, 0, 0.01, 0.01, 0, manoeuvring=probability(time))
        alarm.watch(pad, time, near=True)
    alarm.watch(PadEstimate(ZERO, ZERO, ZERO, 0, 0, 0.01, 0.01, 0, manoeuvring=0.3), 3.0, near=True)
    return alarm.raised


def test_an_alarm_that_the_deck_does_not_bear_out_dulls_it():
    assert not sensitive_after(lambda time: 0.35 * (1 < time < 1.1), lambda _: 3)


def test_a_real_manoeuvre_does_not_even_if_the_alarm_outlasts_it():
    assert sensitive_after(
        lambda time: 0.95 * (1 < time < 2), lambda time: 3 + 2 * min(max(time - 1, 0), 0.5)
    )


def test_a_sudden_turn_raises_it_though_the_track_is_not_surprised():
    alarm, raised = ManoeuvreAlarm(), []
    for tick in range(150):
        acceleration = (0, 1.5 if tick < 50 else -0.5, 0)
        alarm.watch(PadEstimate(ZERO, ZERO, acceleration, 0, 0, 0.01, 0.01, 0), tick / 50, near=False)
        raised.append(alarm.raised)
    assert raised.index(True) == 50
    assert not raised[-1]
