"""The 50 Hz loop's view of a real vehicle. Nothing here waits for anything but the next tick."""

import gc
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

from alight.configs.mission import Mission
from alight.errors import FlightError
from alight.messages import Authority, Decision, Observation, Order, Readings, Score, TrueState
from alight.mission.search import plan_search
from alight.runtime.live.aircraft import Aircraft
from alight.runtime.preflight.aircraft import inspect_aircraft
from alight.runtime.preflight.mission import inspect_mission, require_stated_geometry
from alight.runtime.rig import TICK, Rig
from alight.vehicles.vehicle import Finding


class LiveRig(Rig):
    def __init__(self, aircraft: Aircraft, *, shadow: bool = False) -> None:
        """In `shadow`, a pilot flies. No command is sent, and the core is told that it has control."""
        self.aircraft = aircraft
        self.capabilities = aircraft.capabilities
        if shadow:
            self.capabilities = replace(self.capabilities, waits_for_start=not aircraft.emulator)
        self.longest_gap: float | None = None
        """Between two setpoints as the emulator saw them, once an emulated flight is closed."""
        self._shadow = shadow
        self._next_tick: float | None = None
        self._score: Score | None = None

    def observe(self) -> Observation:
        self._wait_for_tick()
        readings = self.aircraft.vehicle.read()
        if self._shadow:
            readings = _as_if_in_control(readings)
        self.frame, sighting = self.aircraft.tracking.take() or (self.frame, None)
        return Observation(
            self.aircraft.clock(), readings.telemetry, sighting, readings.ranges, readings.order
        )

    def act(self, decision: Decision) -> None:
        if decision.command and not self._shadow:
            self.aircraft.vehicle.send(decision.command)
        self.aircraft.tracking.hint = decision.hint
        self.aircraft.vehicle.announce(decision)

    def truth(self) -> TrueState | None:
        return self.aircraft.emulator.truth() if self.aircraft.emulator else None

    @property
    def cut_short(self) -> str | None:
        return self.aircraft.emulator.cut_short if self.aircraft.emulator else None

    def close(self) -> Score | None:
        gc.unfreeze()
        with closing(self.aircraft), suppress(FlightError):
            if self.aircraft.emulator:
                report = self.aircraft.emulator.finish()
                self._score, self.longest_gap = report.score, report.longest_gap
        return self._score

    def _wait_for_tick(self) -> None:
        if self._next_tick is None:
            self._begin()
        now = self.aircraft.clock()
        due = max(now, self._next_tick or now + TICK)
        time.sleep(due - now)
        self._next_tick = due + TICK

    def _begin(self) -> None:
        # A full collection of all that has been imported would stop the loop for several ticks.
        gc.freeze()
        # Whatever piled up while the operator thought it over is stale, orders included.
        self.aircraft.vehicle.read()
        self.aircraft.tracking.take()


def _as_if_in_control(readings: Readings) -> Readings:
    telemetry = tuple(replace(sample, authority=Authority.OURS) for sample in readings.telemetry)
    order = readings.order or (Order.START if any(sample.armed for sample in telemetry) else None)
    return Readings(telemetry, readings.ranges, order)


def open_live_rig(
    mission: Mission,
    seed: int = 0,
    *,
    emulate: bool = False,
    shadow: bool = False,
    confirm: Callable[[list[Finding]], bool] | None = None,
) -> LiveRig:
    """Connects, runs the preflight check, and lets `confirm` have the last word. Nothing is armed yet."""
    if not emulate:
        require_stated_geometry(mission)
    plan_search(mission)
    with ExitStack() as on_failure:
        aircraft = on_failure.enter_context(closing(Aircraft(mission, seed, emulate=emulate)))
        findings = inspect_aircraft(aircraft) + inspect_mission(mission, aircraft.capabilities)
        if failures := [f"{each.subject}: {each.detail}" for each in findings if each.level == "failure"]:
            raise FlightError("the preflight check failed, so nothing was armed\n  " + "\n  ".join(failures))
        if confirm and not confirm(findings):
            raise FlightError("not confirmed, so nothing was armed")
        on_failure.pop_all()
    return LiveRig(aircraft, shadow=shadow)
