"""The paper's second experiment: solid obstacles, simulated range finders and the whole autopilot."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from alight.configs.loading import load_mission
from alight.configs.mission import Mission
from alight.frames import Vec3, direction, yaw_of
from alight.messages import Decision, Sticks
from alight.mission.autopilot import Autopilot
from alight.mission.states import BRAKE, MANUAL
from alight.runtime.interruption import Interruption
from alight.runtime.loop import SticksSource, run_flight
from alight.runtime.simulated import SimulatedRig

SETUP = {
    "sim.render": False,
    "rangefinders": [{"direction": "forward"}],
    "search": {"pattern": "path", "path": [[0, 0], [100, 0]], "speed": 1.0},
    "sim.platform.lead": 90,
}
WALL, MEETING = 5.0, 10.0
ROW = (5.0, 11.0, 17.0)


@dataclass(frozen=True, slots=True)
class Run:
    times: list[float]
    places: list[Vec3]
    clearance: float
    stops: int


def two_directions(base: Mission) -> Run:
    """Forward until the wall ahead stops it, and then to the left until another does."""
    walls = [{"position": [WALL, 0], "width": 30}, {"position": [0, WALL], "width": 30, "turn_deg": 90}]
    sensors = [{"direction": "forward"}, {"direction": "left"}]
    return _fly(base, {"rangefinders": sensors, "sim.obstacles": walls}, 26.0, ((5, 0), (15, 1), (26, 1j)))


def wall_at(speed: float, time: float) -> float:
    return WALL + speed * (MEETING - time)


def oncoming(base: Mission, speed: float) -> Run:
    wall = {"position": [wall_at(speed, 0.0), 0], "width": 30, "velocity": [-speed, 0]}
    return _fly(base, {"sim.obstacles": [wall]}, 22.0, ((5, 0), (22, 1)))


def three_in_a_row(base: Mission) -> Run:
    walls = [{"position": [east, 0], "width": 1.0} for east in ROW]
    return _fly(base, {"sim.obstacles": walls}, 75.0)


def _fly(
    base: Mission, overrides: Mapping[str, Any], duration: float, legs: tuple[tuple[float, complex], ...] = ()
) -> Run:
    """`legs` are times until which to hold a velocity on the sticks, facing east."""
    mission = load_mission(base, {**SETUP, **overrides})
    rig, interruption = SimulatedRig(mission, seed=0), Interruption(leave_after=1)
    times: list[float] = []
    places: list[Vec3] = []

    def watch(*_: object) -> None:
        times.append(rig.world.time)
        places.append(rig.truth().world_from_body.position)
        if rig.world.time > duration:
            interruption.request()

    def on_sticks(last: Decision | None) -> Sticks:
        heading = yaw_of(rig.truth().world_from_body.rotation)
        velocity = next((velocity for until, velocity in legs if rig.world.time < until), 0) / direction(
            heading
        )
        return (
            Sticks(velocity.real, velocity.imag, 0.0, -1.5 * heading)
            if last and last.mode == MANUAL
            else Sticks()
        )

    sticks: SticksSource | None = on_sticks if legs else None
    autopilot = Autopilot(mission.for_autopilot(), rig.capabilities)
    ending = run_flight(rig, autopilot, [watch], sticks=sticks, interruption=interruption)
    return Run(times, places, rig.world.obstacles.clearance or 0.0, ending.states.count(BRAKE))
