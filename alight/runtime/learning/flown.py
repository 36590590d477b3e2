"""A simulated flight, kept in memory."""

from dataclasses import dataclass

from alight.configs.mission import Mission
from alight.messages import Capabilities, Decision, Frame, Observation, Score, TrueState
from alight.mission.autopilot import Autopilot
from alight.runtime.loop import SticksSource, run_flight
from alight.runtime.simulated import SimulatedRig


@dataclass(frozen=True, slots=True)
class Flown:
    capabilities: Capabilities
    score: Score
    ticks: list[tuple[Observation, Decision]]
    truths: list[TrueState]


def record_flight(mission: Mission, seed: int, sticks: SticksSource | None = None) -> Flown:
    ticks, truths = [], []

    def keep(observation: Observation, decision: Decision, _: Frame | None, truth: TrueState | None) -> None:
        ticks.append((observation, decision))
        if truth:
            truths.append(truth)

    rig = SimulatedRig(mission, seed)
    score = run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities), [keep], sticks=sticks).score
    assert score
    return Flown(rig.capabilities, score, ticks, truths)
