"""Whole missions in lockstep: the core, the adapters' shared logic and the emulated flight."""

import math
from dataclasses import replace

import pytest

from alight.configs.loading import load_mission
from alight.messages import Observation, Order, Outcome
from alight.mission.autopilot import Autopilot
from alight.runtime.loop import run_flight
from alight.runtime.rig import TICK
from alight.runtime.simulated import SimulatedRig
from alight.sim.emulators.emulator import Every
from alight.sim.emulators.parrot import Limits, ParrotFlight
from alight.vehicles.parrot.piloting import Manoeuvre, Phase
from alight.vehicles.registry import find_vehicle


class ParrotRig(SimulatedRig):
    """Stands in for the adapter's link too."""

    abort_at = math.inf

    def __init__(self, mission, seed):
        super().__init__(load_mission(mission, {"vehicle.kind": "quadrotor"}), seed)
        self.vehicle = find_vehicle(mission.vehicle.kind)(mission, lambda: self.world.time)
        self.vehicle.link = self
        self.capabilities = own = self.vehicle.capabilities
        limits = Limits(own.max_tilt, own.max_climb, own.max_yaw_rate, own.ceiling or 30)
        self.flight = ParrotFlight(self.world, limits, mission)
        self._telemetry = Every(own.telemetry_period - 1e-9)
        self._has_accelerometer = mission.vehicle.kind == "ardrone"

    def observe(self):
        for _ in range(2):
            self.world.advance_to(self.world.time + TICK / 2)
            self.flight.step()
        order = Order.ABORT if 0 <= self.world.time - self.abort_at < TICK else None
        return Observation(self.world.time, self.vehicle.read().telemetry, self._look(), order=order)

    def act(self, decision):
        self._hint = decision.hint
        if decision.command:
            self.vehicle.send(decision.command)

    def take_reports(self):
        if not self._telemetry.due(self.world.time):
            return []
        report = self.flight.report()
        return [report if self._has_accelerometer else replace(report, specific_force=None)]

    def fly(self, deflection, manoeuvre):
        self.flight.sticks = deflection
        if manoeuvre is Manoeuvre.CUT_MOTORS:
            self.flight.stop_motors(Phase.CUT_OUT)
        elif manoeuvre:
            getattr(self.flight, manoeuvre.name.lower())()


def fly(name, seed, overrides=None, abort_at=math.inf):
    if name == "bebop":
        pytest.importorskip("pyparrot")
    mission = load_mission(name, {"sim.render": False, **(overrides or {})})
    rig = ParrotRig(mission, seed)
    rig.abort_at = abort_at
    ending = run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities))
    assert not rig.world.armed
    return ending


@pytest.mark.parametrize("motor_stop", ["autopilot", "forced"])
@pytest.mark.parametrize("name", ["bebop", "ardrone"])
def test_it_lands_on_the_moving_deck(name, motor_stop):
    ending = fly(name, 0, {"touchdown.motor_stop": motor_stop})
    assert (ending.outcome, ending.score.verdict) == (Outcome.LANDED_ON_PAD, "success")


@pytest.mark.parametrize("name", ["bebop", "ardrone"])
def test_without_a_pad_it_comes_home_and_lands(name):
    ending = fly(name, 0, {"search.timeout": 3, "sim.platform.lead": 25})
    assert (ending.outcome, ending.score.verdict) == (Outcome.LANDED_ELSEWHERE, "safe")


@pytest.mark.parametrize("name", ["bebop", "ardrone"])
def test_an_abort_over_the_deck_ends_on_the_ground(name):
    ending = fly(name, 0, {"landing.enabled": False}, abort_at=14.01)
    assert "airborne.track.follow" in ending.states
    assert (ending.outcome, ending.score.verdict) == (Outcome.LANDED_ELSEWHERE, "safe")
