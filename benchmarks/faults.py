"""Simulated flights, without images, with faults injected at random moments: singly and in pairs.

A crash is excused only where the deck began a manoeuvre too late for the autopilot to see it and climb. Every
crash is listed, and the exit status is 1 if any requirement is broken.
"""

import argparse
import math
from collections import Counter
from dataclasses import dataclass
from multiprocessing import Pool
from random import Random

from injected_faults import (
    FAULTS,
    ControllerException,
    Fault,
    FaultyRig,
    Manoeuvre,
    PlatformLeavesFence,
    StuckRangeFinder,
)
from scenarios import print_table

from alight.configs.loading import load_mission
from alight.frames import horizontal
from alight.mission.autopilot import Autopilot
from alight.mission.route import BRAKING
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig

MISSIONS = ("still", "rover", "road", "highway", "roundabout", "erratic", "gale", "ship", "laggy")
FORWARD_RANGE_FINDER = [{"direction": "forward"}]
SHORT_WAITS = {"sim.render": False, "search.timeout": 30, "landing.timeout": 40}
TIME_TO_ANSWER = 0.22
"""Beyond the video's and commands' delays: for a manoeuvre to show, and the rotors to stop the descent."""


@dataclass(frozen=True)
class Trial:
    seed: int
    mission: str
    faults: tuple[str, ...]
    verdict: str
    reason: str
    warning_s: float | None
    """How long before a crash the deck began its manoeuvre."""
    excused: bool
    through_fence: bool
    named_ending: bool

    @property
    def stopped_in_air(self) -> bool:
        return self.verdict == "crash" and self.reason.startswith("the motors stopped")

    @property
    def sound(self) -> bool:
        if self.verdict == "crash":
            return self.excused and not (self.stopped_in_air or self.through_fence)
        return self.named_ending and not self.through_fence


def fence_just_beyond_landing(name: str, seed: int, random: Random) -> float:
    mission = load_mission(name, SHORT_WAITS)
    rig = SimulatedRig(mission, seed)
    run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities))
    deck = rig.world.platform.at(rig.world.referee.stopped_at or rig.world.time)
    speed = abs(horizontal(deck.velocity))
    stopping = speed * (1 + math.hypot(1, speed / (2 * BRAKING)))
    return max(5.0, abs(horizontal(deck.pose.position)) + stopping + random.uniform(-1, 2))


def too_late_to_answer(faults: list[Fault], crashed_at: float, mission) -> tuple[float | None, bool]:
    manoeuvres = [fault.began for fault in faults if isinstance(fault, Manoeuvre) and fault.began]
    if not manoeuvres:
        return None, False
    began = max(manoeuvres)
    blind = any(
        f.blinds and f.began and f.began < crashed_at and f.began + f.duration > began for f in faults
    )
    sim = mission.sim
    needed = sim.camera.latency + sim.camera.jitter + sim.commands.latency + TIME_TO_ANSWER
    return crashed_at - began, crashed_at - began < needed + (0.5 if blind else 0.0)


def fly_trial(seed: int, listeners=()) -> Trial:
    random = Random(f"faults/{seed}")
    name, kinds = random.choice(MISSIONS), random.sample(FAULTS, 1 + seed % 2)
    overrides = dict(SHORT_WAITS)
    if ControllerException in kinds:
        overrides["landing.controller"] = "injected_faults:FailingGuidance"
    if StuckRangeFinder in kinds:
        overrides["rangefinders"] = FORWARD_RANGE_FINDER
    if PlatformLeavesFence in kinds:
        overrides["safety.fence_radius"] = fence_just_beyond_landing(name, seed, random)
    mission, faults = load_mission(name, overrides), [kind(random) for kind in kinds]
    rig, breaches = FaultyRig(mission, seed, faults), []

    def watch_fence(_observation, decision, _frame, _truth):
        if decision.command and abs(horizontal(decision.vehicle.position)) > mission.safety.fence_radius:
            breaches.append(decision)

    ending = run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities), [watch_fence, *listeners])
    score = ending.score
    crashed_at = rig.world.referee.touchdown_time or ending.flight_s
    warning, excused = too_late_to_answer(faults, crashed_at, mission)
    return Trial(
        seed,
        name,
        tuple(kind.__name__ for kind in kinds),
        score.verdict,
        score.reason,
        warning,
        excused,
        through_fence=bool(breaches),
        named_ending=ending.states[-1] in ("done", "handed_over"),
    )


def report(trials: list[Trial]) -> None:
    def row(fault: str) -> tuple[object, ...]:
        verdicts = Counter(trial.verdict for trial in trials if fault in trial.faults or fault == "all")
        return (fault, verdicts.total(), verdicts["success"], verdicts["safe"], verdicts["crash"])

    print_table(("Fault", "Flights", "Landed on the pad", "Safe", "Crashed"), map(row, [*NAMES, "all"]))
    crashes = [trial for trial in trials if trial.verdict == "crash"]
    print_table(
        ("Requirement", "Flights that broke it"),
        [
            ("Motors never stop in the air", sum(trial.stopped_in_air for trial in trials)),
            ("Never commanded beyond the fence", sum(trial.through_fence for trial in trials)),
            ("Ends in a named state", sum(not t.named_ending and t.verdict != "crash" for t in trials)),
            ("No crash that there was time to avoid", sum(not trial.excused for trial in crashes)),
        ],
    )
    print_table(
        ("Seed", "Mission", "Faults", "What happened", "Seconds since the manoeuvre", "Excused"),
        [
            (t.seed, t.mission, ", ".join(t.faults), t.reason, f"{t.warning_s or math.nan:.2f}", t.excused)
            for t in sorted(trials, key=lambda trial: trial.sound)
            if t.verdict == "crash" or not t.sound
        ],
    )


NAMES = [fault.__name__ for fault in FAULTS]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    with Pool(options.jobs) as pool:
        flown = pool.map(fly_trial, range(options.seed, options.seed + options.runs), chunksize=5)
    report(flown)
    raise SystemExit(0 if all(trial.sound for trial in flown) else 1)
