"""Gathers, in one pass over a log, what the report shows."""

import math
from array import array
from bisect import bisect_right
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alight.frames import Vec2, Vec3, direction, horizontal, norm
from alight.messages import Decision, Observation, Sighting, Transition, TrueState
from alight.mission.states import BRAKE, GO_AROUND, HOLD, LAND, LINK_LOST, within
from alight.records.log import foxglove, topics
from alight.records.log.reader import Entry, FlightLog
from alight.records.log.topics import Finish, Topic

Floats = NDArray[np.float64]
UNKNOWN: Vec3 = (math.nan, math.nan, math.nan)
REMEMBERED_SIGHTINGS = 1000
TROUBLES = (GO_AROUND, BRAKE, HOLD, LINK_LOST)


class Motion:
    """The vehicle and the pad over time, as one source has them."""

    def __init__(self) -> None:
        self._rows = array("d")

    def add(self, time: float, vehicle: Vec3, velocity: Vec3, pad: Vec3, pad_velocity: Vec3) -> None:
        self._rows.extend((time, *vehicle, *pad, math.hypot(*velocity[:2]), math.hypot(*pad_velocity[:2])))

    def __bool__(self) -> bool:
        return bool(self._rows)

    def _columns(self, which: int | slice) -> Floats:
        values = np.frombuffer(self._rows).reshape(-1, 9)[:, which]
        return np.where(np.isfinite(values), values, np.nan)

    @property
    def times(self) -> Floats:
        return self._columns(0)

    @property
    def vehicle(self) -> Floats:
        return self._columns(slice(1, 4))

    @property
    def pad(self) -> Floats:
        return self._columns(slice(4, 7))

    @property
    def speed(self) -> Floats:
        return self._columns(7)

    @property
    def pad_speed(self) -> Floats:
        return self._columns(8)


@dataclass(frozen=True, slots=True)
class Snapshot:
    time: float
    mode: str
    entry: Entry
    sighting: Sighting | None


class History:
    """Times count from the first tick."""

    def __init__(self, log: FlightLog) -> None:
        self.estimate, self.truth = Motion(), Motion()
        self.transitions: list[Transition] = []
        self.finish: Finish | None = None
        self.first_mode = ""
        self.start = self.duration = 0.0
        self.frames_with_pad = 0
        self.video_delay: float | None = None
        self.estimated_touchdown: Vec2 | None = None
        self.ranges: defaultdict[int, array[float]] = defaultdict(lambda: array("f"))
        """Each range finder's times and distances, in turn."""
        self._snapshots: dict[str, Snapshot] = {}
        self._searching: dict[int, Snapshot] = {}
        self._sightings: OrderedDict[int, Sighting] = OrderedDict()
        readers: dict[Topic[Any], Callable[[Entry], None]] = {
            topics.OBSERVATION: lambda entry: self._take_observation(entry.message),
            topics.DECISION: lambda entry: self._take_decision(entry.message),
            topics.TRUTH: lambda entry: self._take_truth(entry.message),
            topics.IMAGE: self._take_picture,
            topics.FINISH: self._take_finish,
        }
        for entry in log.entries(*readers):
            readers[entry.topic](entry)

    @property
    def snapshots(self) -> list[Snapshot]:
        """The first sight of the pad, one for each halving of the distance to it, troubles, and the last."""
        searching = () if self.frames_with_pad else self._searching.values()
        by_time = {snapshot.time: snapshot for snapshot in (*searching, *self._snapshots.values())}
        return [by_time[time] for time in sorted(by_time)]

    @property
    def stays(self) -> list[tuple[float, float, str, str]]:
        """The start, end, mode and reason of each stay in a mode."""
        if not self.first_mode:
            return []
        starts = [0.0, *(change.time - self.start for change in self.transitions)]
        modes = [self.first_mode, *(change.target for change in self.transitions)]
        reasons = ["", *(change.reason for change in self.transitions)]
        return list(zip(starts, [*starts[1:], self.duration], modes, reasons, strict=True))

    def _take_observation(self, observation: Observation) -> None:
        if not self.first_mode:
            self.start = observation.time
        self.duration = observation.time - self.start
        for reading in observation.ranges:
            self.ranges[reading.sensor].extend((self.duration, reading.distance))
        if sighting := observation.sighting:
            self.frames_with_pad += sighting.pad is not None
            self._sightings[sighting.frame] = sighting
            if len(self._sightings) > REMEMBERED_SIGHTINGS:
                self._sightings.popitem(last=False)

    def _take_decision(self, decision: Decision) -> None:
        change, vehicle, pad = decision.transition, decision.vehicle, decision.pad
        self.first_mode = self.first_mode or (change.source if change else decision.mode)
        if change:
            self.transitions.append(change)
        if not vehicle or decision.outcome:
            return
        pad_motion = (pad.position, pad.velocity) if pad else (UNKNOWN, UNKNOWN)
        self.estimate.add(self.duration, vehicle.position, vehicle.velocity, *pad_motion)
        if pad:
            self.video_delay = decision.video_delay
        if pad and change and within(change.source, LAND) and math.isfinite(pad.yaw):
            offset = (horizontal(vehicle.position) - horizontal(pad.position)) / direction(pad.yaw)
            self.estimated_touchdown = (offset.real, offset.imag)

    def _take_truth(self, truth: TrueState) -> None:
        vehicle, pad = truth.world_from_body.position, truth.world_from_pad.position
        self.truth.add(self.duration, vehicle, truth.velocity, pad, truth.pad_velocity)

    def _take_finish(self, entry: Entry) -> None:
        self.finish = entry.message

    def _take_picture(self, entry: Entry) -> None:
        arrival = foxglove.seconds(entry.message.timestamp)
        changes = bisect_right(self.transitions, arrival, key=lambda change: change.time)
        change = self.transitions[changes - 1] if changes else None
        mode = change.target if change else self.first_mode
        sighting = self._sightings.get(entry.sequence)
        snapshot = Snapshot(arrival - self.start, mode, entry, sighting)
        self._snapshots["last"] = snapshot
        if sighting and sighting.pad:
            self._snapshots.setdefault("first sight", snapshot)
            self._snapshots[f"{_octave(norm(sighting.pad.camera_from_pad.position))} away"] = snapshot
        elif not self.frames_with_pad:
            self._searching[_octave(snapshot.time)] = snapshot
        if mode in TROUBLES:
            self._snapshots.setdefault(mode, snapshot)


def _octave(value: float) -> int:
    return math.frexp(value)[1]
