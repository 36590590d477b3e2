import signal

import pytest

from alight.messages import Capabilities, Decision, Observation, Order, Outcome, Score, Sticks, Transition
from alight.runtime.interruption import SIGNALS, Interruption
from alight.runtime.loop import run_flight
from alight.runtime.rig import Rig


class Bench(Rig):
    """Ticks once a second, and does `at[tick]` before that tick."""

    capabilities = Capabilities()

    def __init__(self, at=None):
        self.at, self.decisions, self.closed = at or {}, [], False

    def observe(self):
        self.at.get(len(self.decisions), lambda: None)()
        return Observation(float(len(self.decisions)))

    def act(self, decision):
        self.decisions.append(decision)

    def close(self):
        self.closed = True
        return Score("safe", "on the bench")


class LandsAtFive:
    def __init__(self):
        self.seen = []

    def step(self, observation):
        self.seen.append(observation)
        if observation.time < 5:
            return Decision("flying")
        change = Transition(5.0, "flying", "done", "time")
        return Decision("done", transition=change, outcome=Outcome.LANDED_ELSEWHERE, reason="time")

    @property
    def aborts(self):
        return [observation.time for observation in self.seen if observation.order == Order.ABORT]


def fail(*_):
    raise RuntimeError("broken")


def test_a_failing_listener_is_dropped_and_the_flight_goes_on():
    heard = []
    ending = run_flight(
        Bench(), LandsAtFive(), [fail, lambda observation, *_: heard.append(observation.time)]
    )
    assert heard == [0, 1, 2, 3, 4, 5]
    assert (ending.outcome, ending.states, ending.flight_s) == ("landed_elsewhere", ("flying", "done"), 5)
    assert ending.score.verdict == "safe"
    [warning] = ending.warnings
    assert "broken" in warning


def test_the_rig_is_closed_when_it_raises():
    rig = Bench({2: fail})
    with pytest.raises(RuntimeError):
        run_flight(rig, LandsAtFive())
    assert rig.closed


def test_sticks_reach_the_core_and_their_failure_aborts():
    core, given = LandsAtFive(), iter([Sticks(forward=1), None])
    run_flight(Bench(), core, sticks=lambda _: next(given))
    assert [observation.sticks for observation in core.seen[:3]] == [Sticks(forward=1), None, None]
    assert core.aborts == [2]


@pytest.mark.parametrize("number", SIGNALS)
def test_each_signal_is_one_order_to_abort(number):
    core, interruption, before = LandsAtFive(), Interruption(), signal.getsignal(number)
    rig = Bench(dict.fromkeys((1, 3), lambda: signal.raise_signal(number)))
    with interruption.on_signals():
        ending = run_flight(rig, core, interruption=interruption)
    assert (core.aborts, ending.outcome) == ([1, 3], Outcome.LANDED_ELSEWHERE)
    assert signal.getsignal(number) == before


def test_a_simulation_can_be_left_at_the_second_request():
    interruption = Interruption(leave_after=2)
    ending = run_flight(
        Bench(dict.fromkeys((1, 3), interruption.request)), LandsAtFive(), interruption=interruption
    )
    assert (ending.outcome, ending.reason, ending.flight_s) == (Outcome.FAILED, "interrupted", 3)
