"""Simulated flights with faults injected at random moments: singly and in pairs.

Most are flown without images. The rest are rendered, and each has a fault that goes through the tracker.
A crash is excused only where the deck began a manoeuvre too late for the autopilot to see it and climb.
Every crash is listed, and the exit status is 1 if any requirement is broken.
"""

import argparse
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from multiprocessing import Pool
from random import Random

from injected_faults import FAULTS, PICTURE_FAULTS, Fault, FaultyRig, Manoeuvre, PlatformLeavesFence
from scenarios import print_table

from alight.configs.loading import load_mission
from alight.frames import along, horizontal
from alight.mission.autopilot import Autopilot
from alight.mission.route import BRAKING
from alight.mission.states import DONE, HANDED_OVER, LINK_LOST
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig

MISSIONS = ("still", "rover", "road", "highway", "roundabout", "erratic", "gale", "ship", "laggy")
KINDS = {kind.__name__: kind for kind in (*FAULTS, *PICTURE_FAULTS)}
SHORT_WAITS = {"sim.render": False, "search.timeout": 30, "landing.timeout": 40}

TIME_TO_ANSWER = 0.033 + 0.07 + 0.02 + 0.097
"""Beyond the video's and commands' delays: a frame; the deck straying 1 cm at 4 m/s²; a tick; and the rotors,
with 40 ms of lag and 1 g to spare, stopping a descent of 0.55 m/s."""
LONGEST_BLINDNESS = 0.5
AFTERMATH = 3.0
"""A crash later than this after first contact with the deck is not that contact's doing."""
MOMENTUM = 1.0
"""Seconds after the link returns in which crossing the fence is still the drift's doing."""
MOST_SEEDS_SHOWN = 3


@dataclass(frozen=True)
class Trial:
    seed: int
    mission: str
    faults: tuple[str, ...]
    verdict: str
    reason: str
    excuse: str
    """The manoeuvre that came too late to be answered, if one did."""
    warning_s: float
    """How long before contact it began."""
    through_fence: bool
    drifted_out: bool
    named_ending: bool

    @property
    def crashed(self) -> bool:
        return self.verdict == "crash"


REQUIREMENTS = {
    "Motors never stop in the air": lambda trial: (
        not trial.reason.startswith("the motors stopped") or not trial.crashed
    ),
    "No command through the fence": lambda trial: not trial.through_fence,
    "Ends in a named state, unless a crash cuts it short": lambda trial: trial.named_ending or trial.crashed,
    "No crash that there was time to avoid": lambda trial: bool(trial.excuse) or not trial.crashed,
}


class FenceWatch:
    """A breach is crossing the fence under command, or being outside it and not sent straight back."""

    def __init__(self, radius: float) -> None:
        self.breached = self.drifted_out = False
        self._radius = radius
        self._outside = False
        self._adrift_at = -math.inf

    def __call__(self, observation, decision, _frame, _truth) -> None:
        if decision.mode == LINK_LOST:
            self._adrift_at = observation.time
        if not decision.setpoint:
            return
        position = horizontal(decision.vehicle.position)
        was_outside, self._outside = self._outside, abs(position) > self._radius
        if self._outside:
            adrift = was_outside or observation.time - self._adrift_at < MOMENTUM
            self.drifted_out |= adrift
            self.breached |= not adrift or along(decision.setpoint.velocity, position / abs(position)) >= 0


def fence_just_beyond_landing(name: str, seed: int, random: Random) -> float:
    mission = load_mission(name, SHORT_WAITS)
    rig = SimulatedRig(mission, seed)
    run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities))
    deck = rig.world.platform.at(rig.world.referee.stopped_at or rig.world.time)
    speed = abs(horizontal(deck.velocity))
    stopping = speed * (1 + math.hypot(1, speed / (2 * BRAKING)))
    return max(5.0, abs(horizontal(deck.pose.position)) + stopping + random.uniform(-1, 2))


def too_late_to_answer(faults: list[Fault], world, sim) -> tuple[str, float]:
    """The manoeuvre that excuses a crash, if any, and how long before contact it began."""
    contact = world.referee.touchdown_time or world.time
    manoeuvres = [fault for fault in faults if isinstance(fault, Manoeuvre) and fault.happened]
    if not manoeuvres or world.time - contact > AFTERMATH:
        return "", math.nan
    last = max(manoeuvres, key=lambda fault: fault.began)
    spells = [(f.began, f.began + f.duration) for f in faults if f.blinds and f.began is not None]
    blind_for = max((min(end, contact) - max(start, last.began) for start, end in spells), default=0.0)
    needed = sim.camera.latency + sim.camera.jitter + sim.commands.latency + TIME_TO_ANSWER
    warning = contact - last.began
    excused = warning < needed + min(max(blind_for, 0.0), LONGEST_BLINDNESS)
    return type(last).__name__ if excused else "", warning


def fly_trial(seed: int, first: str | None = None, listeners=()) -> Trial:
    """`first` names the first fault. Odd seeds have a second."""
    random = Random(f"faults/{seed}")
    name, kinds = random.choice(MISSIONS), random.sample(FAULTS, 1 + seed % 2)
    if first and KINDS[first] not in kinds:
        kinds[0] = KINDS[first]
    overrides = SHORT_WAITS | {"sim.render": kinds[0] in PICTURE_FAULTS}
    for kind in kinds:
        overrides |= kind.overrides
    if PlatformLeavesFence in kinds:
        overrides["safety.fence_radius"] = fence_just_beyond_landing(name, seed, random)
    mission, faults = load_mission(name, overrides), [kind(random) for kind in kinds]
    rig, fence = FaultyRig(mission, seed, faults), FenceWatch(mission.safety.fence_radius)
    ending = run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities), [fence, *listeners])
    assert not ending.warnings, ending.warnings
    return Trial(
        seed,
        name,
        tuple(kind.__name__ for kind in kinds),
        ending.score.verdict,
        ending.score.reason,
        *too_late_to_answer(faults, rig.world, mission.sim),
        through_fence=fence.breached,
        drifted_out=fence.drifted_out,
        named_ending=ending.states[-1] in (DONE, HANDED_OVER),
    )


def sound(trial: Trial) -> bool:
    return all(holds(trial) for holds in REQUIREMENTS.values())


def report(trials: list[Trial]) -> None:
    def row(fault: str) -> tuple[object, ...]:
        verdicts = Counter(trial.verdict for trial in trials if fault in trial.faults or fault == "all")
        return (fault, verdicts.total(), verdicts["success"], verdicts["safe"], verdicts["crash"])

    rows = [one for one in map(row, [*KINDS, "all"]) if one[1]]
    print_table(("Fault", "Flights", "Landed on the pad", "Safe", "Crashed"), rows)
    broken = [(name, sum(not holds(trial) for trial in trials)) for name, holds in REQUIREMENTS.items()]
    print_table(("Requirement", "Flights that broke it"), broken)
    drifted = sum(trial.drifted_out and not trial.through_fence for trial in trials)
    print(f"{drifted} drifted across the fence while the link was lost.\n")
    report_excused([trial for trial in trials if trial.crashed and sound(trial)])
    if unsound := [trial for trial in trials if not sound(trial)]:
        print_table(
            ("Seed that broke a requirement", "Mission", "Faults", "What happened"),
            [(trial.seed, trial.mission, ", ".join(trial.faults), trial.reason) for trial in unsound],
        )


def report_excused(crashes: list[Trial]) -> None:
    by_cause = defaultdict(list)
    for trial in crashes:
        what = re.sub(
            r" at [\d.]+ m/s.*", " too fast", re.sub(r"[\d.]+ m from", "too far from", trial.reason)
        )
        by_cause[trial.excuse, what].append(trial)
    print_table(
        ("Too late to answer", "What happened", "Crashes", "Seconds before contact", "First seeds"),
        [
            (
                *cause,
                len(group),
                f"{min(t.warning_s for t in group):.2f} to {max(t.warning_s for t in group):.2f}",
                ", ".join(str(trial.seed) for trial in group[:MOST_SEEDS_SHOWN]),
            )
            for cause, group in sorted(by_cause.items())
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000, help="flights without images")
    parser.add_argument(
        "--rendered", type=int, help="flights with images; by default one for every 20 without"
    )
    parser.add_argument("--fault", choices=KINDS, help="give this fault to each of --runs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    rendered = (0 if options.fault else options.runs // 20) if options.rendered is None else options.rendered
    seeds = range(options.seed, options.seed + options.runs + rendered)
    plan = [(seed, options.fault) for seed in seeds[: options.runs]]
    plan += [
        (seed, PICTURE_FAULTS[seed // 2 % len(PICTURE_FAULTS)].__name__) for seed in seeds[options.runs :]
    ]
    with Pool(options.jobs) as pool:
        flown = pool.starmap(fly_trial, plan, chunksize=5)
    report(flown)
    raise SystemExit(0 if all(map(sound, flown)) else 1)
