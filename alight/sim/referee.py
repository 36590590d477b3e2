"""The landing benchmark's verdicts, from true state."""

import math
from dataclasses import dataclass, replace

from alight.frames import Vec2, Vec3, conjugate, rotate, subtract
from alight.messages import Score
from alight.sim.body import Hull, RigidBody
from alight.sim.platform import GROUND, Surface

MAX_MISS = 0.25
CRASH_MISS = 0.4
MAX_SLIP = 0.5
MAX_SINK = 1.0
MAX_DROP = 0.15
MAX_MOTOR_TIME = 1.0
MAX_TIME_TO_LAND = 60.0
SIGHTING_RANGE = 6.0
STAY_TIME = 3.0


@dataclass(frozen=True, slots=True)
class Touch:
    """The centre of the feet, relative to a surface."""

    time: float
    place: Vec2
    slip: float
    sink: float

    @property
    def miss(self) -> float:
        return math.hypot(*self.place)


class Referee:
    def __init__(self, body: RigidBody, hull: Hull) -> None:
        self._body = body
        self._feet: Vec3 = (0.0, 0.0, -hull.gear_height)
        self.crash: str | None = None
        self.first_seen: float | None = None
        """When the pad's centre first lay in the image, within `SIGHTING_RANGE`."""
        self.stopped_at: float | None = 0.0
        """When the motors stopped. None while they run."""
        self._touchdown: Touch | None = None
        self._touching = True
        self._last_on_deck = False
        self._has_flown = False

    @property
    def touchdown_time(self) -> float | None:
        """Of the first contact with the deck."""
        return self._touchdown.time if self._touchdown else None

    def note_airborne(self) -> None:
        self._touching = False
        self._has_flown = True

    def note_contact(self, time: float, surface: Surface) -> None:
        touch, on_deck = self._measure(time, surface), surface is not GROUND
        if on_deck and self._touchdown is None:
            self._touchdown = touch
        if self._last_on_deck and not on_deck and self.stopped_at is not None:
            self.note_crash("fell from the deck")
        if on_deck and touch.miss > CRASH_MISS:
            self.note_crash(f"touched the deck {touch.miss:.2f} m from the landing point")
        if not self._touching and (touch.slip > MAX_SLIP or touch.sink > MAX_SINK):
            speeds = f"{touch.slip:.2f} m/s sideways and {touch.sink:.2f} m/s down"
            self.note_crash(f"hit the {'deck' if on_deck else 'ground'} at {speeds}")
        self._touching, self._last_on_deck = True, on_deck

    def note_strike(self, surface: Surface) -> None:
        if self.stopped_at is None:
            self.note_crash(f"a rotor or wing struck the {'ground' if surface is GROUND else 'platform'}")
        elif self._last_on_deck:
            self.note_crash("fell from the deck" if surface is GROUND else "tipped over on the deck")
        else:
            self.note_crash("tipped over" if surface is GROUND else "collided with the platform")

    def note_collision(self) -> None:
        """A foot has met the platform's side."""
        self.note_crash(
            "fell from the deck" if self._last_on_deck and self._touching else "collided with the platform"
        )

    def note_motor_stop(self, time: float, deck: Surface) -> None:
        self.stopped_at = time
        feet = self._body.pose.apply(self._feet)
        in_deck = deck.pose.inverse().apply(feet)
        drop = in_deck[2] if deck.spans(in_deck) else feet[2]
        if drop > MAX_DROP:
            self.note_crash(f"the motors stopped {drop:.2f} m above a surface")

    def note_crash(self, reason: str) -> None:
        """Only the first counts."""
        self.crash = self.crash or reason

    def score(self) -> Score:
        score = Score("success", "landed on the pad")
        if touch := self._touchdown:
            time_to_land = 0.0 if self.first_seen is None else max(touch.time - self.first_seen, 0.0)
            score = Score(
                score.verdict,
                score.reason,
                touch.miss,
                touch.slip,
                touch.sink,
                time_to_land,
                None,
                touch.place,
            )
        if self.crash:
            return replace(score, verdict="crash", reason=self.crash)
        if self._last_on_deck and not self._touching and self.stopped_at is not None:
            return replace(score, verdict="crash", reason="fell from the deck")
        if shortfall := self._shortfall(score.time_to_land_s or 0.0):
            return replace(score, verdict="safe", reason=shortfall)
        return score

    def _shortfall(self, time_to_land: float) -> str | None:
        if not self._has_flown:
            return "never left the ground"
        if not self._touching:
            return "still flying"
        if self._touchdown is None or not self._last_on_deck:
            return "landed on the ground"
        if self._touchdown.miss > MAX_MISS:
            return f"touched down {self._touchdown.miss:.2f} m from the landing point"
        if self.stopped_at is None:
            return "on the deck with the motors running"
        if (running := self.stopped_at - self._touchdown.time) > MAX_MOTOR_TIME:
            return f"the motors stopped {running:.1f} s after first contact"
        if time_to_land > MAX_TIME_TO_LAND:
            return f"took {time_to_land:.0f} s to land"
        return None

    def _measure(self, time: float, surface: Surface) -> Touch:
        feet = self._body.pose.apply(self._feet)
        surface_from_world = conjugate(surface.pose.rotation)
        x, y, _ = rotate(surface_from_world, subtract(feet, surface.pose.position))
        motion = subtract(self._body.velocity_at(self._feet), surface.velocity_at(feet))
        right, up, out = rotate(surface_from_world, motion)
        return Touch(time, (x, y), math.hypot(right, up), -out)
