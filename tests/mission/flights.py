"""Flies a mission without images, with a hand in what the autopilot observes."""

import math
from dataclasses import replace

from alight.configs.loading import load_mission
from alight.messages import Order, Outcome
from alight.mission.autopilot import Autopilot
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig


class Flight(SimulatedRig):
    """`meddle` sees each observation first, with `mode` and `height` at hand."""

    uplink = True

    def __init__(self, mission, overrides=None, meddle=lambda flight, seen: seen, seed=0):
        mission = load_mission(mission, {"sim.render": False, **(overrides or {})})
        super().__init__(mission, seed)
        self.meddle, self.mode, self.ticks = meddle, "preflight", []
        self.ending = run_flight(self, Autopilot(mission.for_autopilot(), self.capabilities))
        self.score, self.states = self.ending.score, self.ending.states

    @property
    def height(self):
        truth = self.truth()
        return truth.world_from_body.position[2] - 0.15 - truth.world_from_pad.position[2]

    def observe(self):
        return self.meddle(self, super().observe())

    def act(self, decision):
        self.mode = decision.mode
        self.ticks.append((decision, self.truth()))
        super().act(decision if self.uplink else replace(decision, command=None))


def when_low(effect, below=1.0, lasting=math.inf):
    began = []

    def meddle(flight, seen):
        if not began and ".land." in flight.mode and flight.height < below:
            began.append(seen.time)
        return effect(flight, seen) if began and seen.time <= began[0] + lasting else seen

    return meddle


def blind(_flight, seen):
    return replace(seen, sighting=None)


def abort(_flight, seen):
    return replace(seen, order=Order.ABORT)


def assert_landed_elsewhere(flight, reason):
    assert (flight.ending.outcome, flight.score.verdict) == (Outcome.LANDED_ELSEWHERE, "safe")
    assert reason in flight.ending.reason
    assert all(
        truth.world_from_body.position[2] < 0.4 for now, truth in flight.ticks if now.mode == "touchdown"
    )
