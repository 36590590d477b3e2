"""Someone who holds the vehicle over the pad and rocks it, as `alight check --rock` asks."""

import math

from alight.frames import ZERO, add, from_euler, yaw_of
from alight.sim.world import STEP, World

HEIGHT = 1.0
SWING = math.radians(7)
ROLL_RHYTHMS, PITCH_RHYTHMS = (0.83, 0.31), (0.57, 1.13)


class Hand:
    def __init__(self, world: World) -> None:
        self._world = world
        self._place = add(world.truth().world_from_pad.position, (0.0, 0.0, HEIGHT))
        self._heading = yaw_of(world.airframe.body.rotation)

    def advance_to(self, time: float) -> None:
        world, body = self._world, self._world.airframe.body
        while (then := world.time + STEP) <= time:
            roll, pitch = (
                SWING * sum(math.sin(math.tau * rate * then) for rate in rhythms)
                for rhythms in (ROLL_RHYTHMS, PITCH_RHYTHMS)
            )
            body.position, body.rotation = self._place, from_euler(roll, pitch, self._heading)
            body.velocity = body.rates = ZERO
            world.advance_to(then)
