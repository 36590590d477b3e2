"""The way round one obstacle: stop, scan, step aside or climb, and pass."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from alight.frames import along, direction, horizontal
from alight.mission.avoidance.gaze import Gaze
from alight.mission.avoidance.governor import STOPPED, Governor
from alight.mission.avoidance.scan import SPARE, Scan
from alight.mission.route import velocity_toward
from alight.mission.states import AVOID, FAILSAFE, within
from alight.perception.ranging.beam import LONGEST_DROPOUT
from alight.perception.ranging.surroundings import Surroundings

if TYPE_CHECKING:
    from alight.mission.situation import Situation

WATCH_TIME = 1.0
"""Seconds for which the beam rests on the obstacle, to learn whether it is coming on."""
BACKING_SPEED, BACKING_TIME = 0.5, 2.0
SCANS = 2
"""A fault of the range finder may have hidden the way from the first."""
SCAN_ANGLE = math.radians(110)
TURNED = math.radians(6)
SHORT_SIDESTEP = 3.5
"""A sidestep no longer than this is taken without a look at the other side."""
SIDESTEP_SPEED = 2.0
ARRIVED = 0.35
LAST_STRETCH = 1.0
"""So near the end of a sidestep, the beam already turns to the way ahead."""
CORNER_ANGLE = math.radians(40)
EXTRA_STEPS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
LONGEST_PASS = 25.0
CLIMB_STEP = 0.6
HEADROOM = 1.2
"""Metres beyond the clearance that a climb leaves below the fence's ceiling or a real one."""
PROGRESS, SAME_PLACE = 2.0, 8.0
MOST_TRIES, MOST_RETURNS = 4, 4
LONGEST_STATE = 40.0


@dataclass(frozen=True, slots=True)
class Move:
    velocity: complex
    gaze: complex | None = None
    """Where to hold a beam. None: along the velocity."""


class Detour:
    """Each state's manoeuvre is a generator that yields one move a tick."""

    def __init__(self, now: "Situation", surroundings: Surroundings, governor: Governor, gaze: Gaze) -> None:
        self.homeward = self.way_found = self.finished = False
        self.dead_end = ""
        self.gaze: complex | None = None
        self._now = now
        self._surroundings, self._memory = surroundings, surroundings.memory
        self._governor = governor
        self._eyes = gaze
        self._moves: Iterator[Move] = iter(())
        self._bearing, self._side = 1 + 0j, 1j
        self._altitude = self._depth = 0.0
        self._sidestep: complex | None = None
        self._stops: list[complex] = []
        self._tries = 0

    def begin(self) -> None:
        """On entering `brake`, while the situation still names the mode that was interrupted."""
        now = self._now
        if not within(now.mode, AVOID):
            if within(now.mode, FAILSAFE) and not self.homeward:
                self._stops = []
            self.homeward = within(now.mode, FAILSAFE)
            if not self._stops or along(now.position - self._stops[-1], self._bearing) > PROGRESS:
                self._tries = 0
            self._bearing = self._governor.blocked or direction(now.vehicle.heading)
        self._altitude = max(now.altitude, now.follow_height)
        self.way_found = self.finished = False
        self._tries += 1
        returns = sum(abs(stop - now.position) < SAME_PLACE for stop in self._stops[-20:])
        self._stops.append(now.position)
        circling = self._tries > MOST_TRIES or returns > MOST_RETURNS
        self.dead_end = "a dead end: every way round led to another obstacle" if circling else ""
        self._moves = self._find_way()

    def go_round(self) -> None:
        self._moves = self._follow_way()

    def steer(self) -> tuple[complex, float]:
        """The velocity and the altitude to cruise at."""
        move = next(self._moves, None) or Move(self._memory.oncoming, self._bearing)
        if self._now.in_mode_for > LONGEST_STATE:
            self.dead_end = f"a dead end: no way round in {LONGEST_STATE:g} s"
        self.gaze = move.gaze
        return move.velocity, self._altitude

    def _find_way(self) -> Iterator[Move]:
        for _ in range(SCANS):
            yield from self._stand_off()
            self._sidestep = yield from self._scan()
            if self._sidestep is not None or self._may_climb():
                self.way_found = True
                return
        self.dead_end = "a dead end: no way round was seen to be free"

    def _stand_off(self) -> Iterator[Move]:
        """Comes to rest, with room to turn aside, and watches the obstacle."""
        now, memory, berth = self._now, self._memory, self._governor.berth
        while abs(horizontal(now.vehicle.velocity) - memory.oncoming) > STOPPED:
            yield Move(memory.oncoming, self._bearing)
        began = now.time
        while memory.room(now.position, self._bearing, berth)[0] < SPARE and now.time - began < BACKING_TIME:
            yield Move(memory.oncoming - BACKING_SPEED * self._bearing, self._bearing)
        yield from self._look(self._bearing, WATCH_TIME, Scan())
        travel = memory.room(now.position, self._bearing, berth)[0]
        self._depth = berth + (max(travel, 0.0) if math.isfinite(travel) else berth)

    def _scan(self) -> Generator[Move, None, complex | None]:
        """Gives the shortest sidestep that was seen. A second try looks first where the first one went."""
        scan, ways, ahead = Scan(), [], self._depth * self._bearing
        for side in (self._side, -self._side) if self._tries > 1 else self._open_side_first():
            yield from self._look(self._bearing, 0.0, scan)
            yield from self._look(self._bearing * direction(side.imag * SCAN_ANGLE), LONGEST_DROPOUT, scan)
            aside, berth = side * self._bearing, self._governor.berth
            length = scan.sidestep(self._memory, self._now.position, ahead, aside, berth, self._inside_fence)
            if length is not None:
                ways.append((length, side))
                if length <= SHORT_SIDESTEP:
                    break
        if not ways:
            return None
        length, self._side = min(ways, key=lambda way: way[0])
        return length * self._side * self._bearing

    def _follow_way(self) -> Iterator[Move]:
        if self._sidestep is not None:
            start = yield from self._step_aside(self._now.position + self._sidestep)
            start = yield from self._check_corner(start)
        elif (yield from self._climb()):
            start = self._now.position
        else:
            self.dead_end = "a dead end: no way round or over was seen to be free"
            return
        yield from self._pass(start)
        self.finished = True

    def _look(self, bearing: complex, dwell: float, scan: Scan) -> Iterator[Move]:
        """Gives way to an oncoming obstacle meanwhile, so that the scan holds in its frame."""
        while True:
            scan.add(self._surroundings.new_rays)
            if abs(self._eyes.error(bearing)) < TURNED:
                dwell -= self._now.dt
                if dwell < 0:
                    return
            yield Move(self._memory.oncoming, bearing)

    def _step_aside(self, point: complex) -> Generator[Move, None, complex]:
        now = self._now
        while abs(point - now.position) > ARRIVED:
            point += self._memory.oncoming * now.dt
            velocity = self._memory.oncoming + velocity_toward(point - now.position, self._speed)
            yield Move(velocity, None if abs(point - now.position) > LAST_STRETCH else self._bearing)
        return point

    def _check_corner(self, point: complex) -> Generator[Move, None, complex]:
        """Looks at the edge again, which may have moved, and gives it the room that it turns out to need."""
        now, memory, began = self._now, self._memory, self._now.time
        toward_edge = self._bearing * direction(-self._side.imag * CORNER_ANGLE)
        yield from self._look(toward_edge, 0.0, Scan())
        point += memory.oncoming * (now.time - began)
        wide, aside = self._governor.berth + SPARE, self._side * self._bearing
        for extra in EXTRA_STEPS:
            if memory.room(point + extra * aside, self._bearing, wide)[0] > self._depth:
                return (yield from self._step_aside(point + extra * aside))
        return point

    def _climb(self) -> Generator[Move, None, bool]:
        """Until the beam has cleared the top by the vehicle's berth."""
        now, top = self._now, self._now.altitude
        reach = self._depth + 2 * self._governor.berth
        while now.altitude < top + self._governor.berth + SPARE:
            if not self._may_climb():
                return False
            for ray in self._surroundings.new_rays:
                if ray.blocked and ray.length < reach:
                    top = max(top, ray.end[2])
            self._altitude = now.altitude + CLIMB_STEP
            yield Move(self._memory.oncoming, self._bearing)
        self._altitude = now.altitude
        self._memory.forget_below(top + SPARE)
        return True

    def _pass(self, start: complex) -> Iterator[Move]:
        now, berth = self._now, self._governor.berth
        while (gone := along(now.position - start, self._bearing)) < LONGEST_PASS:
            beside = (
                self._memory.room(now.position - berth * self._bearing, self._bearing, 2 * berth)[0] < berth
            )
            if (gone > self._depth + berth and not beside) or not self._inside_fence(
                now.position + self._bearing
            ):
                return
            off_line = start + gone * self._bearing - now.position
            yield Move((self._speed * self._bearing + off_line) / (1 + abs(off_line) / SPARE))

    def _open_side_first(self) -> tuple[complex, complex]:
        offsets = ((point - self._now.position) / self._bearing for point, _ in self._memory.points)
        across = [offset.imag for offset in offsets if abs(offset.real - self._depth) < PROGRESS]
        return (-1j, 1j) if across and max(across) + min(across) > 0 else (1j, -1j)

    def _may_climb(self) -> bool:
        """It takes a beam up to see that there is room, and one down to come back by."""
        now, fitted = self._now, {beam.way for beam in self._surroundings.beams}
        ceiling = min(now.settings.safety.ceiling, now.capabilities.ceiling or math.inf)
        room = min(self._governor.vertical_gap("up", now.vehicle), ceiling - now.altitude)
        return {"up", "down"} <= fitted and room > now.settings.braking.clearance + HEADROOM

    def _inside_fence(self, point: complex) -> bool:
        return self._now.fence.inside(point) == point

    @property
    def _speed(self) -> float:
        return min(SIDESTEP_SPEED, self._now.settings.search.speed)
