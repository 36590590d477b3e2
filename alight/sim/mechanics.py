"""Moves an airframe through the air and against the ground and the deck, with finer steps near them."""

import math
from dataclasses import replace

from alight.frames import Pose, Vec3
from alight.sim.airframe import Airframe
from alight.sim.contact import LEG_TRAVEL, Gear
from alight.sim.platform import GROUND, Platform, Surface
from alight.sim.referee import Referee

CONTACT_SUBSTEPS = 4
CONTACT_MARGIN = 0.1
CUSHION_HEIGHT = 1.5
"""Higher than this above the deck, the vehicle does not feel it."""


class Mechanics:
    def __init__(self, airframe: Airframe, platform: Platform, referee: Referee) -> None:
        self._airframe = airframe
        self._platform = platform
        self._referee = referee
        self._body = airframe.body
        self._gear = Gear(airframe.body, airframe.hull, platform.settings.friction)
        self._resting: Pose | None = airframe.body.pose
        """`surface_from_body` while it stands still on something, which takes no fine steps."""
        self._on_deck = False

    def advance(self, time: float, dt: float, wind: Vec3) -> None:
        """From `time` to `time + dt`."""
        height = self._body.position[2]
        if height > self._platform.highest + CUSHION_HEIGHT + self._gear.reach:
            self._airframe.advance(dt, wind, height)
        elif self._resting is not None:
            self._rest(self._resting, time + dt, dt, wind)
        else:
            clearance, near = self._survey(self._platform.at(time))
            if not near:
                self._airframe.advance(dt, wind, clearance)
                self._referee.note_airborne()
                return
            for step in range(1, CONTACT_SUBSTEPS + 1):
                self._airframe.advance(dt / CONTACT_SUBSTEPS, wind, clearance)
                self._collide(time + dt * step / CONTACT_SUBSTEPS, dt / CONTACT_SUBSTEPS)

    def _survey(self, deck: Surface) -> tuple[float, bool]:
        """The origin's height above whatever is under it, and whether anything is within reach."""
        reach, height = self._gear.reach + CONTACT_MARGIN, self._body.position[2]
        in_deck = deck.pose.inverse().apply(self._body.position)
        near = height < reach or (in_deck[2] < reach and deck.spans(in_deck, reach))
        return in_deck[2] if deck.spans(in_deck) else height, near

    def _rest(self, surface_from_body: Pose, time: float, dt: float, wind: Vec3) -> None:
        self._airframe.advance(dt, wind, surface_from_body.position[2])
        deck = self._platform.at(time)
        run_over = not self._on_deck and deck.spans(
            deck.pose.inverse().apply(self._body.position), self._gear.reach
        )
        if run_over or not self._gear.carry(deck if self._on_deck else GROUND, surface_from_body):
            self._collide(time, dt)

    def _surfaces(self, deck: Surface) -> tuple[Surface, ...]:
        """A deck that lies flat on the ground takes the ground's place while the vehicle is over it."""
        if self._platform.highest >= LEG_TRAVEL:
            return deck, GROUND
        over_it = deck.spans(deck.pose.inverse().apply(self._body.position))
        return (replace(deck, half_size=math.inf) if over_it else GROUND,)

    def _collide(self, time: float, dt: float) -> None:
        gear, referee = self._gear, self._referee
        self._resting = None
        touched = False
        for surface in self._surfaces(self._platform.at(time)):
            surface_from_body = surface.pose.inverse() @ self._body.pose
            if surface_from_body.position[2] > gear.reach:
                continue
            depths = gear.depths(surface, surface_from_body)
            if surface is not GROUND and max(depths.values(), default=0.0) > LEG_TRAVEL:
                referee.note_collision()
            elif gear.tips_touch(surface, surface_from_body):
                referee.note_strike(surface)
            elif depths:
                touched = True
                referee.note_contact(time, surface)
                if gear.has_settled(surface, depths) and gear.carry(surface, surface_from_body):
                    self._resting, self._on_deck = surface_from_body, surface is not GROUND
                else:
                    gear.press(surface, depths, dt)
        if not touched:
            referee.note_airborne()
