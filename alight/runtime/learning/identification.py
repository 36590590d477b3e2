"""Fits an emulator to an identification flight: from the acceleration asked for to the tilt given."""

import math
from itertools import groupby

import numpy as np

from alight.configs.settings import ControlSettings, Settings
from alight.control.air_force import tilt_acceleration
from alight.control.disturbance import OBSERVERS
from alight.control.response import asked_acceleration
from alight.control.rmlp.model import identify
from alight.control.rmlp.velocity import Bench
from alight.errors import InputError
from alight.frames import horizontal
from alight.messages import Decision, Observation
from alight.mission.states import MANUAL
from alight.records.log.reader import FlightLog
from alight.runtime.rig import TICK

SHORTEST_FLIGHT = 12.0
LONGEST_USED = 60.0
LEAST_EXCITATION = 0.3
"""m/s², RMS."""
LONGEST_DELAY = 0.4
ADVICE = "record one with `alight fly identify`"


def bench_from(log: FlightLog, name: object) -> Bench:
    ticks = _longest_manual_stretch(log)
    samples = [sample for observation, _ in ticks for sample in observation.telemetry]
    duration = samples[-1].time - samples[0].time if samples else 0.0
    if duration < SHORTEST_FLIGHT:
        raise InputError(
            f"{name}: only {duration:.0f} s were flown on a script or the sticks, and tuning needs "
            f"{SHORTEST_FLIGHT:.0f} s; {ADVICE}"
        )
    sample_times, command_times = (
        [sample.time for sample in samples],
        [observation.time for observation, _ in ticks],
    )
    velocities = np.interp(
        np.add(command_times, log.capabilities.command_delay),
        sample_times,
        [horizontal(sample.velocity) for sample in samples],
    )
    commands = [
        asked_acceleration(decision.command, velocity, log.capabilities) if decision.command else 0j
        for (_, decision), velocity in zip(ticks, velocities.tolist(), strict=True)
    ]
    times = np.arange(command_times[0], min(sample_times[-1], command_times[0] + LONGEST_USED), TICK)
    asked = np.interp(times, command_times, commands)
    given = np.interp(times + TICK / 2, sample_times, [tilt_acceleration(sample) for sample in samples])
    if not asked.std() > LEAST_EXCITATION:
        raise InputError(
            f"{name}: the vehicle was hardly asked to move, so there is nothing to fit; {ADVICE}"
        )

    model = identify([(asked.real, given.real), (asked.imag, given.imag)], TICK, LONGEST_DELAY)
    age = _mean_telemetry_age(ticks)
    return Bench(
        model,
        _without_plug_ins(log.mission.for_autopilot()),
        log.capabilities,
        age,
        max(model.lag(), TICK) + age,
    )


def _without_plug_ins(settings: Settings) -> Settings:
    """A log must never choose code to run."""
    observer = settings.control.observer if settings.control.observer in OBSERVERS else "none"
    return settings.model_copy(
        update={"control": ControlSettings(observer=observer, gains=settings.control.gains)}
    )


def _longest_manual_stretch(log: FlightLog) -> list[tuple[Observation, Decision]]:
    stretches = groupby(log.ticks(), lambda tick: tick[1].mode == MANUAL and tick[1].command is not None)
    return max((list(stretch) for manual, stretch in stretches if manual), key=len, default=[])


def _mean_telemetry_age(ticks: list[tuple[Observation, Decision]]) -> float:
    ages, newest = [], math.nan
    for observation, _ in ticks:
        newest = observation.telemetry[-1].time if observation.telemetry else newest
        ages.append(observation.time - newest)
    return max(0.0, float(np.nanmean(ages)))
