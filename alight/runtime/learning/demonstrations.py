"""Pairs what a pilot saw with what the pilot then did."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from alight.configs.settings import Settings
from alight.control.guidance.funnel import BELOW_DECK, UNSEEN_PAUSE
from alight.control.pilot.backpropagation import Samples
from alight.control.pilot.network import Units
from alight.control.tuning import position_gain
from alight.frames import direction, horizontal, subtract, wrap_angle
from alight.messages import Capabilities, Decision, Observation
from alight.mission.states import MANUAL
from alight.runtime.rig import TICK

REACTION_TIME = 0.24
TICKS_PER_SAMPLE = 5
HAND_BACK_HEIGHT = 0.7
CONE_RADIUS = 0.15
CONE_SLOPE = 0.15


@dataclass(frozen=True, slots=True)
class PadAsSeen:
    """Horizontal vectors have the nose along 1 and left along j."""

    offset: complex
    velocity: complex
    yaw_error: float
    height: float

    @property
    def height_error(self) -> float:
        return -BELOW_DECK - self.height

    @property
    def is_below(self) -> bool:
        return abs(self.offset) < CONE_RADIUS + CONE_SLOPE * self.height


def pad_as_seen(decision: Decision, settings: Settings) -> PadAsSeen | None:
    vehicle, pad = decision.vehicle, decision.pad
    if not vehicle or not pad or pad.unseen_for > UNSEEN_PAUSE:
        return None
    nose, to_pad = direction(vehicle.heading), subtract(pad.position, vehicle.position)
    return PadAsSeen(
        horizontal(to_pad) / nose,
        horizontal(pad.velocity) / nose,
        wrap_angle(pad.yaw + math.pi / 2 - vehicle.heading),
        -to_pad[2] - settings.vehicle.gear_height,
    )


def demonstration(
    ticks: Iterable[tuple[Observation, Decision]], settings: Settings, capabilities: Capabilities
) -> Samples:
    """The climb rate counts only over the pad, since waiting to descend is the funnel's job.

    The yaw rate counts only in a mission that aligns the heading.
    """
    views, sticks = [], []
    for observation, decision in ticks:
        views.append(pad_as_seen(decision, settings))
        sticks.append(observation.sticks if decision.mode == MANUAL else None)
    pairs = list(zip(views, sticks[round(REACTION_TIME / TICK) :], strict=False))[::TICKS_PER_SAMPLE]
    rows = [
        (
            (seen.offset.real, seen.offset.imag, seen.yaw_error, seen.height_error),
            (
                asked.forward - seen.velocity.real,
                asked.left - seen.velocity.imag,
                asked.yaw_rate,
                asked.climb_rate,
            ),
            (True, True, settings.landing.align_heading, seen.is_below),
        )
        for seen, asked in pairs
        if seen and asked
    ]
    errors, commands, counts = np.array(rows, float).reshape(-1, 3, 4).transpose(1, 0, 2)
    units = Units.for_vehicle(position_gain(settings, capabilities))
    return Samples(errors / units.errors, commands / units.velocities, counts)
