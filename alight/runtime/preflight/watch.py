"""Listens to a connected aircraft without commanding it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from alight.messages import RangeReading, Sighting, Telemetry
from alight.runtime.rig import TICK

if TYPE_CHECKING:
    from alight.runtime.live.aircraft import Aircraft


@dataclass
class Watched:
    seconds: float = 0.0
    telemetry: list[Telemetry] = field(default_factory=list)
    ranges: list[RangeReading] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)


def watch(
    aircraft: "Aircraft", seconds: float, enough: Callable[[Watched], object] = lambda _: False
) -> Watched:
    aircraft.vehicle.read()
    aircraft.tracking.take()
    watched, start = Watched(), aircraft.clock()
    while watched.seconds < seconds and not enough(watched):
        time.sleep(TICK)
        readings = aircraft.vehicle.read()
        watched.telemetry += readings.telemetry
        watched.ranges += readings.ranges
        if result := aircraft.tracking.take():
            watched.sightings.append(result[1])
        watched.seconds = aircraft.clock() - start
    return watched
