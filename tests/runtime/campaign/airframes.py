"""Plug-in airframes that go wrong in some flights: those in which they draw a heavy build."""

import os

from alight.sim.quadrotor import Quadrotor


class Raising(Quadrotor):
    def advance(self, dt, wind, clearance):
        if self.build.mass_scale > 1:
            self.fail()
        super().advance(dt, wind, clearance)

    def fail(self):
        raise ArithmeticError("=too heavy <b>")


class Dying(Raising):
    def fail(self):
        os._exit(1)
