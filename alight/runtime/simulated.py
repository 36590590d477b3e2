"""The simulator as a rig: it runs in lockstep with the autopilot, as fast as it can."""

from alight.configs.mission import Mission
from alight.messages import Decision, Hint, Observation, Score, Sighting, TrueState
from alight.perception.tracker import Tracker
from alight.runtime.rig import TICK, Rig
from alight.sim.airframe import find_airframe
from alight.sim.projection import Projector
from alight.sim.world import World


class SimulatedRig(Rig):
    def __init__(self, mission: Mission, seed: int) -> None:
        find_airframe(mission.vehicle.kind)
        self.world = World(mission, seed)
        self.capabilities = self.world.capabilities
        camera, believed = self.world.camera, mission.camera.calibration
        self._eyes = (
            Tracker(believed, mission.pad)
            if mission.sim.render
            else Projector(camera.lens, believed, mission.pad, camera.imaging, seed)
        )
        self._hint: Hint | None = None
        self._ticks = 0

    def observe(self) -> Observation:
        self._ticks += 1
        self.world.advance_to(self._ticks * TICK)
        readings = self.world.read()
        return Observation(self.world.time, readings.telemetry, self._look(), readings.ranges, readings.order)

    def act(self, decision: Decision) -> None:
        self._hint = decision.hint
        if decision.command is not None:
            self.world.send(decision.command)

    def close(self) -> Score:
        return self.world.finish()

    def truth(self) -> TrueState:
        return self.world.truth()

    @property
    def cut_short(self) -> str | None:
        return self.world.cut_short

    def _look(self) -> Sighting | None:
        camera = self.world.camera
        if isinstance(self._eyes, Projector):
            shot = camera.newest()
            return shot and Sighting(
                shot.index, shot.arrival_time, (), self._eyes.sight(camera.exposure(shot))
            )
        if frame := camera.frame():
            self.frame = frame
            return self._eyes.track(frame, self._hint)
        return None
