"""Short recorded flights for the tests of logs, reports and verification."""

from alight.configs.loading import load_mission
from alight.mission.autopilot import Autopilot
from alight.records.log.topics import Finish
from alight.records.recorder import Recorder
from alight.runtime.flight_records import start_of
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig


def record(path, overrides=None, rig_class=SimulatedRig, video=None):
    """Flies `road` without images, and returns each tick's (observation, decision, truth)."""
    mission = load_mission("road", {"sim.render": False, **(overrides or {})})
    rig = rig_class(mission, 1)
    recorder = Recorder(
        path, start_of(mission, rig.capabilities, 1, "simulated"), mission.camera.calibration, video
    )
    ticks = []

    def remember(observation, decision, frame, truth):
        ticks.append((observation, decision, truth))

    ending = run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities), [recorder, remember])
    assert not ending.warnings
    assert not recorder.close(Finish(ending.outcome, ending.reason, ending.score))
    return ticks
