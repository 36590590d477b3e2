"""The paper's first experiment: runs at a virtual obstacle."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from alight.configs.braking import Way
from alight.configs.loading import load_mission
from alight.control.braking.brake import Approach, Brake, find_brake
from alight.control.braking.ico import IcoBrake
from alight.frames import horizontal
from alight.messages import Capabilities, Sticks
from alight.mission.autopilot import Autopilot
from alight.runtime.learning.braking import Lesson, learn, weights_after
from alight.runtime.learning.drill import Drill, Trial, for_drill
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig

AS_IN_THE_PAPER = {
    "braking.look_ahead": 0,
    "sim.wind.speed": 0,
    "sim.battery.endurance": 86_400,
    "sim.telemetry.velocity_error": 0.01,
}
"""A predictive range of 3 m at any speed, indoors, under motion capture."""
SPEEDS = (0.5, 1.0, 1.5)
BETWEEN = (0.75, 1.25)
RATES = (0.1, 0.2, 0.3, 0.4, 0.5)
CONTROLLERS = ("ico", "reflex", "mpc")
TAIL_WIND = 5.0
SOLVER_PERIOD = 0.1


@dataclass(slots=True)
class Results:
    lessons: dict[Way, list[Lesson]] = field(default_factory=dict)
    by_rate: dict[float, Lesson] = field(default_factory=dict)
    between: dict[float, tuple[float, Trial]] = field(default_factory=dict)
    """The interpolated weight and its trial, by speed."""
    compared: dict[str, list[Trial]] = field(default_factory=dict)
    step_costs: dict[str, float] = field(default_factory=dict)
    in_wind: dict[str, Trial] = field(default_factory=dict)


class Laboratory:
    def __init__(self) -> None:
        self.results = Results()
        self.mission = load_mission("still", AS_IN_THE_PAPER)
        self._capabilities = Capabilities()

    def run(self) -> Results:
        for mission, programme in (
            (self.mission, self._in_still_air),
            (load_mission(self.mission, {"sim.wind.speed": TAIL_WIND}), self._in_tail_wind),
        ):
            drill = Drill(for_drill(mission), programme)
            rig = SimulatedRig(drill.mission, seed=0)
            self._capabilities = rig.capabilities
            if wind := horizontal(rig.world.wind.mean):
                drill.bearing = wind / abs(wind)
            ending = run_flight(rig, Autopilot(drill.mission.for_autopilot(), rig.capabilities), sticks=drill)
            if not drill.finished:
                raise RuntimeError(f"the experiment ended early: {ending.reason} {ending.warnings}")
        return self.results

    def _in_still_air(self, drill: Drill) -> Iterator[Sticks]:
        results = self.results
        results.lessons = {
            "level": [Lesson("level", speed) for speed in SPEEDS],
            "up": [Lesson("up", 1.0)],
            "down": [Lesson("down", 1.0)],
        }
        lessons = [lesson for some in results.lessons.values() for lesson in some]
        for lesson in lessons:
            yield from learn(drill, lesson, self.mission, clean_stops=1)
        for rate in RATES:
            results.by_rate[rate] = lesson = Lesson("level", 1.0)
            yield from learn(drill, lesson, load_mission(self.mission, {"braking.learning_rate": rate}), 1)
        weights = weights_after(lessons, self.mission.braking.weights)
        self.mission = load_mission(self.mission, {"braking.weights": weights.model_dump()})
        for speed in BETWEEN:
            unit = IcoBrake(self.mission, self._capabilities, "level")
            results.between[speed] = (unit.weight(speed), (yield from drill.approach(unit, speed)))
        for name in CONTROLLERS:
            results.compared[name] = []
            for speed in SPEEDS:
                results.compared[name].append((yield from drill.approach(self._brake(name), speed)))
            results.step_costs[name] = _step_cost(self._brake(name))

    def _in_tail_wind(self, drill: Drill) -> Iterator[Sticks]:
        for name in ("ico", "reflex"):
            self.results.in_wind[name] = yield from drill.approach(self._brake(name), 1.0)

    def _brake(self, name: str) -> Brake:
        return find_brake(name)(self.mission, self._capabilities, "level")


def _step_cost(brake: Brake) -> float:
    """Seconds for a step at the paper's 10 Hz, over the last 3 m of an approach."""
    approaches = [Approach(3.0 - step / 50, 1.0, 1.0, SOLVER_PERIOD) for step in range(100)]
    began = time.thread_time()
    for approach in approaches:
        brake.limit(approach)
    return (time.thread_time() - began) / len(approaches)
