"""The one flight loop. Simulation, real flights, campaigns and training all run through it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from alight.messages import (
    Decision,
    Frame,
    Observation,
    Order,
    Outcome,
    Score,
    Sticks,
    Transition,
    TrueState,
)
from alight.runtime.interruption import Interruption
from alight.runtime.rig import Rig

Listener = Callable[[Observation, Decision, Frame | None, TrueState | None], object]
"""Called after each tick's command has gone out. It must not block."""

SticksSource = Callable[[Decision | None], Sticks | None]
"""Given the last decision, says what a person or script asks for. None leaves the flying to the mission."""


class Core(Protocol):
    def step(self, observation: Observation, /) -> Decision: ...


@dataclass(frozen=True, slots=True)
class Ending:
    outcome: Outcome
    reason: str
    states: tuple[str, ...]
    transitions: tuple[Transition, ...]
    flight_s: float
    score: Score | None = None
    warnings: tuple[str, ...] = ()


def run_flight(
    rig: Rig,
    autopilot: Core,
    listeners: Iterable[Listener] = (),
    *,
    sticks: SticksSource | None = None,
    interruption: Interruption | None = None,
) -> Ending:
    """Flies until the autopilot has an outcome or the rig is cut short. Always closes the rig."""
    loop = _Loop(rig, autopilot, list(listeners), sticks, interruption or Interruption())
    try:
        ending = loop.run()
    finally:
        score = rig.close()
    return replace(ending, score=score)


class _Loop:
    def __init__(
        self,
        rig: Rig,
        autopilot: Core,
        listeners: list[Listener],
        sticks: SticksSource | None,
        interruption: Interruption,
    ) -> None:
        self.rig = rig
        self.autopilot = autopilot
        self.listeners = listeners
        self.sticks = sticks
        self.interruption = interruption
        self.transitions: list[Transition] = []
        self.warnings: list[str] = []

    def run(self) -> Ending:
        decision = start = None
        while True:
            observation = self.observe(decision)
            start = observation.time if start is None else start
            decision = self.autopilot.step(observation)
            self.rig.act(decision)
            if decision.transition:
                self.transitions.append(decision.transition)
            if self.listeners:
                self.tell_listeners(observation, decision)
            cut_short = self.rig.cut_short or self.interruption.cut_short
            if decision.outcome or cut_short:
                return self.ending(decision, cut_short, observation.time - start)

    def observe(self, last: Decision | None) -> Observation:
        observation = self.rig.observe()
        if self.sticks:
            try:
                observation = replace(observation, sticks=self.sticks(last))
            except Exception as error:
                self.warnings.append(f"the sticks failed, so the flight was aborted: {error!r}")
                self.sticks = None
                self.interruption.request()
        return replace(observation, order=Order.ABORT) if self.interruption.take() else observation

    def tell_listeners(self, observation: Observation, decision: Decision) -> None:
        frame, truth = self.rig.frame, self.rig.truth()
        for listener in tuple(self.listeners):
            try:
                listener(observation, decision, frame, truth)
            except Exception as error:
                name = getattr(listener, "__qualname__", type(listener).__name__)
                self.warnings.append(f"{name} failed at {observation.time:.1f} s and was dropped: {error!r}")
                self.listeners.remove(listener)

    def ending(self, last: Decision, cut_short: str | None, flight_s: float) -> Ending:
        return Ending(
            outcome=last.outcome or Outcome.FAILED,
            reason=last.reason if last.outcome else str(cut_short),
            states=states_of(self.transitions) or (last.mode,),
            transitions=tuple(self.transitions),
            flight_s=flight_s,
            warnings=tuple(self.warnings),
        )


def states_of(transitions: list[Transition]) -> tuple[str, ...]:
    return (*(first.source for first in transitions[:1]), *(change.target for change in transitions))
