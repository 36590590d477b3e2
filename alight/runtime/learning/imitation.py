"""Trains the landing network on demonstrations, and measures it on some that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from alight.configs.loading import load_mission
from alight.configs.pilot import PilotWeights
from alight.control.pilot.backpropagation import Samples, relative_error, train
from alight.control.pilot.network import YAW_RATE_UNIT, YAW_UNIT, forward
from alight.errors import FlightError, InputError
from alight.records.log.reader import open_log
from alight.runtime.learning.demonstrations import demonstration
from alight.runtime.learning.flown import record_flight
from alight.runtime.learning.scripted_pilot import ScriptedPilot, pilot_law

LESSON_MISSIONS = ("still", "rover", "road")
SCRIPTED_FLIGHTS = 12
HELD_OUT_EVERY = 4
FEWEST_SAMPLES = 80
MOST_SAMPLES = 1500
WORST_ERROR = 0.9
PROBE = 0.05
AXES = ("forward", "sideways", "in yaw", "in height")
YAW = AXES.index("in yaw")


@dataclass(frozen=True, slots=True)
class Imitation:
    weights: PilotWeights
    samples: int
    training_error: float
    held_out_error: float


def scripted_demonstrations(seed: int) -> list[Samples]:
    flights = []
    for number in range(SCRIPTED_FLIGHTS):
        overrides = {"sim.render": False, "landing.align_heading": True, "landing.controller": "predictive"}
        mission = load_mission(LESSON_MISSIONS[number % len(LESSON_MISSIONS)], overrides)
        flown = record_flight(mission, seed + number, ScriptedPilot(mission, seed + number))
        flights.append(demonstration(flown.ticks, mission, flown.capabilities))
    return flights


def logged_demonstration(path: Path) -> Samples:
    log = open_log(path)
    samples = demonstration(log.ticks(), log.mission, log.capabilities)
    if not samples:
        raise InputError(
            f"{path}: nobody flew on the sticks with the pad in sight; record with `alight teleop`"
        )
    return samples


def imitate(flights: Sequence[Samples], seed: int) -> Imitation:
    total = sum(map(len, flights))
    if total < FEWEST_SAMPLES:
        raise InputError(
            f"{total} samples are too few: fly at least {FEWEST_SAMPLES // 10} s with the pad in sight"
        )
    training, held_out = _split(flights)
    lessons = _with_scripted_yaw(training[:: len(training) // MOST_SAMPLES + 1], seed)
    weights = train(lessons, np.random.default_rng(seed))
    imitation = Imitation(
        weights, total, relative_error(weights, training), relative_error(weights, held_out)
    )
    _require_sound(imitation)
    return imitation


def _split(flights: Sequence[Samples]) -> tuple[Samples, Samples]:
    """Holds out whole flights, or two-second stretches of a few, since neighbouring samples are alike."""
    if len(flights) < HELD_OUT_EVERY:
        stretch = FEWEST_SAMPLES // HELD_OUT_EVERY
        flights = [
            flight[start : start + stretch] for flight in flights for start in range(0, len(flight), stretch)
        ]
    training = list(flights)
    del training[1::HELD_OUT_EVERY]
    return Samples.join(training), Samples.join(flights[1::HELD_OUT_EVERY])


def _with_scripted_yaw(samples: Samples, seed: int) -> Samples:
    """Fills in the turns that nobody showed, or the network would put its yaw unit to other work."""
    errors, commands, counts = samples.errors.copy(), samples.commands.copy(), samples.counts.copy()
    unshown = counts[:, YAW] == 0
    angles = np.random.default_rng(seed).uniform(-np.pi, np.pi, unshown.sum())
    errors[unshown, YAW] = angles / YAW_UNIT
    commands[unshown, YAW] = [pilot_law(0j, angle, 0.0)[1] / YAW_RATE_UNIT for angle in angles]
    counts[unshown, YAW] = 1
    return Samples(errors, commands, counts)


def _require_sound(imitation: Imitation) -> None:
    if imitation.held_out_error > WORST_ERROR:
        raise FlightError(
            f"the network fits these flights too poorly (held-out error {imitation.held_out_error:.0%}); "
            "the sticks must follow the pad"
        )
    for axis, errors in enumerate(PROBE * np.eye(4)):
        if forward(imitation.weights, errors)[axis] <= 0:
            raise FlightError(f"these flights teach the network to move away from the pad {AXES[axis]}")
