"""The pure core: no clock, no I/O and no thread, so that flight, simulation and replay all share it."""

import math
from dataclasses import replace

from alight.configs.settings import Settings
from alight.frames import shorten
from alight.messages import Capabilities, Command, Decision, Observation, Outcome, Setpoint, Transition
from alight.mission import link
from alight.mission.gate import gated
from alight.mission.machine import MissionMachine
from alight.mission.modes import Intent, Modes
from alight.mission.situation import Situation
from alight.mission.states import DONE, FAILSAFE, PREFLIGHT
from alight.mission.touchdown import calm_for_contact

FAULTS_BEFORE_BLIND = 3
FAULTS_BEFORE_FAILING = 10


class Autopilot:
    def __init__(self, settings: Settings, capabilities: Capabilities) -> None:
        self.situation = Situation(settings, capabilities)
        self._modes = Modes(self.situation)
        self._machine = MissionMachine(self._enter)
        self.situation.mode = self._machine.state
        self._outcome: Outcome | None = None
        self._reason = ""
        self._faults = 0
        self._unreported: Transition | None = None

    def step(self, observation: Observation) -> Decision:
        """Never raises: a fault inside is a reason to land."""
        try:
            return self._tick(observation)
        except Exception as error:
            return self._survive(error)

    def _tick(self, observation: Observation) -> Decision:
        now = self.situation
        now.take_in(observation)
        self._choose_mode()
        intent = self._modes.fly()
        command = self._command(intent) if intent else link.parting_command(now)
        hint = None if now.blind else now.estimator.hint(now.time)
        transition, self._unreported = self._unreported, None
        return Decision(
            mode=now.mode,
            command=command,
            hint=hint,
            transition=transition,
            outcome=self._outcome,
            reason=self._reason if self._outcome else "",
            vehicle=now.vehicle if now.odometry.latest else None,
            pad=now.pad,
            setpoint=now.setpoint if intent else None,
            disturbance=now.loop.disturbance.total,
            video_delay=now.estimator.delay.seconds,
        )

    def _choose_mode(self) -> None:
        now, machine = self.situation, self._machine
        now.in_mode_for += now.dt
        for state in machine.lineage:
            now.time_spent[state] += now.dt
        if self._unreported or not (taken := machine.advance(now)):
            return
        rule, reason = taken
        self._unreported = Transition(now.time, now.mode, machine.state, reason)
        now.previous_mode, now.mode, now.in_mode_for = now.mode, machine.state, 0.0
        self._outcome = rule.outcome
        # A landing elsewhere is explained by what made the autopilot give up the pad.
        if rule.target == FAILSAFE or rule.outcome not in (None, Outcome.LANDED_ELSEWHERE):
            self._reason = reason

    def _enter(self, state: str) -> None:
        self.situation.entries[state] += 1
        self._modes.enter(state)

    def _command(self, intent: Intent) -> Command:
        now, setpoint = self.situation, intent.setpoint
        if abs(setpoint.velocity) > now.max_speed:
            velocity = shorten(setpoint.velocity, now.max_speed)
            setpoint = Setpoint(velocity, 0j, setpoint.climb_rate, setpoint.yaw_rate)
        if not math.isfinite(abs(setpoint.velocity) + abs(setpoint.acceleration or 0) + setpoint.climb_rate):
            raise ArithmeticError("a setpoint was not finite")
        if now.avoidance:
            setpoint = now.avoidance.limit(setpoint)
        if now.mode != PREFLIGHT:
            setpoint = now.fence.limit(setpoint, now.vehicle)
        now.setpoint = setpoint
        dt = now.dt if now.in_free_flight else 0.0
        command = now.loop.command(setpoint, now.telemetry, now.time, dt, calm_for_contact(now))
        if intent.request:
            command = replace(command, request=intent.request)
        command = gated(command, now.capabilities, now.max_speed)
        now.loop.record(command, now.telemetry, now.time, now.dt)
        return command

    def _survive(self, error: Exception) -> Decision:
        """Sheds what may be at fault: first networks and plug-ins, then perception, and last the flight."""
        now = self.situation
        self._faults += 1
        now.fault = now.fault or f"a fault in the autopilot: {type(error).__name__}: {error}"
        now.loop.fall_back()
        now.blind = self._faults >= FAULTS_BEFORE_BLIND
        if self._faults >= FAULTS_BEFORE_FAILING:
            transition = Transition(now.time, now.mode, DONE, now.fault)
            return Decision(DONE, transition=transition, outcome=Outcome.FAILED, reason=now.fault)
        return Decision(now.mode)
