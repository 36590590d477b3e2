"""An adapter and its emulator, joined by real MAVLink over loopback UDP and stepped together.

On this made-up clock a whole flight takes about a second, and a busy machine changes nothing.
"""

import select
from types import SimpleNamespace
from unittest.mock import patch

from alight.configs.loading import load_mission
from alight.messages import Authority, Command, Observation, Request
from alight.mission.autopilot import Autopilot
from alight.runtime.loop import run_flight
from alight.runtime.rig import TICK
from alight.runtime.simulated import SimulatedRig
from alight.sim.emulators.registry import find_emulator
from alight.sim.world import STEP
from alight.vehicles.mavlink import link
from alight.vehicles.registry import find_vehicle

HOVER = Command((0.0, 0.0), (0.0, 0.0))
ENGAGE = Command((0.0, 0.0), (0.0, 0.0), request=Request.ENGAGE)


class Wire(SimulatedRig):
    def __init__(self, name, overrides=None, seed=0):
        self.mission = load_mission(name, {"sim.render": False, **(overrides or {})})
        kind = self.mission.vehicle.kind
        super().__init__(load_mission(self.mission, {"vehicle.kind": "quadrotor"}), seed)
        self.emulator = find_emulator(kind)(self.mission, seed, True)
        self.world = self.emulator.world
        self.emulator.now = self.clock
        self.vehicle = find_vehicle(kind)(self.emulator.reach.rewire(self.mission), self.clock)
        self.sent = []
        self.telemetry = []
        self.ranges = []
        receive = self.emulator.endpoint.receive
        self.emulator.endpoint.receive = lambda: map(self._note, receive())
        self._patches = (
            patch.object(link.Link, "start"),
            patch.object(link, "time", SimpleNamespace(sleep=self.wait)),
        )

    def __enter__(self):
        for each in self._patches:
            each.start()
        return self

    def __exit__(self, *_):
        self.vehicle.close()
        self.emulator.close()
        for each in self._patches:
            each.stop()

    def clock(self):
        return self.world.time

    def open(self):
        self.vehicle.open()
        self.capabilities = self.vehicle.capabilities
        return self

    def reconnect(self):
        """As when alight is started afresh."""
        self.vehicle.close()
        self.vehicle = type(self.vehicle)(self.vehicle.settings, self.clock)
        return self.open()

    def wait(self, seconds):
        for _ in range(max(1, round(seconds / STEP))):
            self.world.advance_to(self.world.time + STEP)
            self.emulator.exchange()
            self._deliver()

    def _deliver(self):
        ours = self.vehicle.link
        while select.select([ours._transport._socket], [], [], 0)[0]:
            ours.poll(0)
        ours.poll(0)

    def _note(self, message):
        self.sent.append((self.world.time, message))
        return message

    def sent_since(self, time, kind):
        return [message for when, message in self.sent if when > time and message.get_type() == kind]

    def observe(self):
        self.wait(TICK)
        readings = self.vehicle.read()
        self.telemetry += readings.telemetry
        self.ranges += readings.ranges
        return Observation(self.clock(), readings.telemetry, self._look(), readings.ranges)

    def act(self, decision):
        if decision.command:
            self.vehicle.send(decision.command)

    @property
    def now(self):
        return self.telemetry[-1]

    def hold(self, command, seconds, until=lambda: False):
        """Sends a command, or nothing, at 50 Hz. Tells whether `until` came true."""
        for _ in range(round(seconds / TICK)):
            self.observe()
            if self.telemetry and until():
                return True
            if command:
                self.vehicle.send(command)
        return False

    def take_off(self):
        assert self.hold(ENGAGE, 10, until=lambda: self.now.armed and self.now.authority is Authority.OURS)
        assert self.hold(Command((0.0, 0.0), climb_rate=1.5), 10, until=lambda: self.now.position[2] > 2.5)
        self.hold(HOVER, 2)
        return self

    def fly(self, *listeners, autopilot=None, **options):
        self.vehicle.read()
        autopilot = autopilot or Autopilot(self.mission.for_autopilot(), self.capabilities)
        ending = run_flight(self, autopilot, listeners, **options)
        assert not ending.warnings
        return ending
