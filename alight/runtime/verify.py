"""Runs the core again on a log's inputs, and compares its commands with the logged ones."""

from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import alight
from alight.configs.declared import all_settings
from alight.configs.settings import Settings
from alight.errors import InputError
from alight.messages import Decision
from alight.mission.autopilot import Autopilot
from alight.records.log import topics
from alight.records.log.reader import FlightLog, open_log


@dataclass(frozen=True, slots=True)
class Verification:
    ticks: int
    """How many agreed."""
    first_difference: str | None


def verify(path: str | Path, allow_plugins: bool = False) -> Verification:
    """Commands must agree to the last bit. A `module:Class` in the log is imported only if allowed."""
    log = open_log(path)
    if not allow_plugins:
        _refuse_plugins(log)
    autopilot = Autopilot(log.mission.for_autopilot(), log.capabilities)
    ticks, observation = 0, None
    for entry in log.entries(topics.OBSERVATION, topics.DECISION):
        if entry.sequence != ticks:
            return Verification(ticks, f"the log lacks tick {ticks}, so the rest cannot be run again")
        if entry.topic is topics.OBSERVATION:
            observation = entry.message
        elif observation:
            if difference := _difference(entry.message, autopilot.step(observation)):
                return Verification(ticks, f"at {observation.time:.2f} s, {difference}{_versions(log)}")
            ticks += 1
    return Verification(ticks, None if ticks else "the log holds no tick to compare")


def _difference(logged: Decision, now: Decision) -> str | None:
    for part in ("mode", "command", "outcome"):
        if getattr(logged, part) != getattr(now, part):
            return f"the logged {part} is {getattr(logged, part)}, and now it is {getattr(now, part)}"
    return None


def _versions(log: FlightLog) -> str:
    flown_by = log.start.program_version
    return "" if flown_by == alight.__version__ else f" (alight {flown_by} flew it, not {alight.__version__})"


def _refuse_plugins(log: FlightLog) -> None:
    for key, setting in all_settings(Settings):
        if (
            setting.takes_class
            and key != "vehicle.kind"
            and ":" in (name := attrgetter(key)(log.mission) or "")
        ):
            raise InputError(
                f"{log.path}: {key} is '{name}', and verifying would import and run that code. "
                "If you trust it, add --allow-plugins"
            )
