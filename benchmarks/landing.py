"""The landing benchmark's tables, with 95 % intervals.

Seeds, and the untuned mixes, follow from the commit's hash, so that none can be picked. Flights are kept
under --out: running it again resumes, and parts that need the same flights share them.
"""

import argparse
import math
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random

from mixes import draw_mix
from scenarios import MEDIAN_MISS_TARGETS_CM, MOVING, OPEN_AIR, print_table

import alight
from alight.records.folders import file_name
from alight.runtime.campaign.summary import COLUMNS, Summary, figure, share_interval, with_interval

ROOT = Path(__file__).resolve().parents[1]
ENVELOPE = {
    "18 m/s": ("highway", {"sim.platform.speed": 18, "search.speed": 20, "sim.wind.speed": 1}),
    "13 m/s of wind": ("gale", {"sim.wind.speed": 13}),
    "500 ms of video delay": ("laggy", {"sim.camera.latency": 0.5}),
}
PAST_THE_ENVELOPE = {
    "22 m/s": ("highway", {"sim.platform.speed": 22, "search.speed": 24, "sim.wind.speed": 1}),
    "16 m/s of wind": ("gale", {"sim.wind.speed": 16}),
    "19 m/s of wind": ("gale", {"sim.wind.speed": 19}),
    "800 ms of video delay": ("laggy", {"sim.camera.latency": 0.8}),
}
RIVAL = "ardupilot-precland"
CLEARANCE_TARGET = 0.5
ARDUPILOT_DEFAULTS = {
    "landing.baseline.ardupilot": {"position_gain": 1, "land_speed": 0.5, "slow_down": True}
}
HASTY_RIVAL = {"landing.baseline.ardupilot": {"position_gain": 2.5, "land_speed": 1.5, "slow_down": False}}
"""It lands less often than the search's best, but sooner on an easy deck."""
MIXES = 8
HUMMINGBIRD = {"vehicle.kind": "examples.rotorpy_hummingbird:Hummingbird"}
FEW_RUNS = 20
RUNS_PAST_THE_EDGE = 50


@dataclass(frozen=True)
class Bench:
    seed: int
    out: Path
    runs: int | None
    images: bool
    only: list[str] | None
    jobs: int | None
    scheduler: str | None

    def fly(self, mission: str, runs: int, variant: str = "", overrides=None, images: bool = True) -> Summary:
        """`variant` names `overrides`. An option may cut `runs` and `images`."""
        render = images and self.images
        flown = alight.campaign(
            mission,
            self.runs or runs,
            seed=self.seed,
            overrides={**(overrides or {}), "sim.render": render},
            jobs=self.jobs,
            scheduler=self.scheduler,
            out=self.out / file_name(f"{mission} {variant} {'images' if render else 'projected'}"),
        )
        if errors := [row.reason for row in flown.results[0].rows if row.verdict == "error"]:
            raise SystemExit(f"{mission} {variant}: {len(errors)} flights failed to run: {errors[0]}")
        return flown.summaries[0]

    def chosen(self, missions) -> list[str]:
        return [name for name in missions if not self.only or name in self.only]


def baseline(controller: str) -> dict[str, object]:
    """No landing counts after 60 s, so it need not try for longer."""
    return {"landing.controller": controller, "landing.timeout": 60}


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"


def brief(summary: Summary) -> tuple[str, str, str]:
    successes, _, crashes, miss, _, time = summary.cells()
    return (f"{successes}, {crashes} crashed" if summary.crashes else successes, miss, time)


def overall(summaries: list[Summary]) -> str:
    runs, successes = sum(each.runs for each in summaries), sum(each.successes for each in summaries)
    rate = with_interval(successes / runs, share_interval(successes, runs), 100)
    return f"In all: {successes} of {runs}, {rate} %. Crashes: {sum(each.crashes for each in summaries)}."


def scenarios(bench: Bench) -> None:
    """Target 1: 99 % overall, no scenario under 97 %, no crash, and the median miss."""
    summaries = []

    def row(name: str) -> tuple[object, ...]:
        summaries.append(flown := bench.fly(name, 100))
        target = MEDIAN_MISS_TARGETS_CM[name]
        met = (
            100 * flown.successes >= 97 * flown.runs
            and not flown.crashes
            and 100 * flown.miss_median_m <= target
        )
        if (clearance := flown.least_clearance_m) is not None:
            met = met and clearance >= CLEARANCE_TARGET
            return (f"`{name}`, never nearer than {clearance:.2f} m", *flown.cells(), target, verdict(met))
        return (f"`{name}`", *flown.cells(), target, verdict(met))

    print_table(
        ("Mission", *COLUMNS, "Miss target, cm", "Met"), map(row, bench.chosen(MEDIAN_MISS_TARGETS_CM))
    )
    print(overall(summaries), end="\n\n")


def rival(bench: Bench) -> None:
    """Target 2: half the miss and half the time of `ardupilot-precland` where it lands half. No images."""

    def row(name: str) -> tuple[object, ...]:
        ours = bench.fly(name, 100, images=False)
        theirs = [
            bench.fly(name, 100, RIVAL, baseline(RIVAL), images=False),
            bench.fly(name, 100, f"{RIVAL} hasty", baseline(RIVAL) | HASTY_RIVAL, images=False),
        ]
        closest = min(theirs, key=lambda flown: flown.miss_median_m)
        soonest = min(theirs, key=lambda flown: flown.time_to_land_median_s)
        cells = (
            *brief(ours),
            "; ".join(brief(flown)[0] for flown in theirs),
            brief(closest)[1],
            brief(soonest)[2],
        )
        if math.isinf(closest.miss_median_m):
            return (f"`{name}`", *cells, "", "", "lands too seldom to compare")
        ratios = (
            ours.miss_median_m / closest.miss_median_m,
            ours.time_to_land_median_s / soonest.time_to_land_median_s,
        )
        return (f"`{name}`", *cells, *(figure(r, 2) for r in ratios), verdict(max(ratios) <= 0.5))

    sides = [f"{side}{column}" for side in ("", "Its ") for column in ("successes", "miss, cm", "time, s")]
    print_table(
        ("Mission", *map(str.capitalize, sides), "Miss ratio", "Time ratio", "Met"),
        map(row, bench.chosen(MOVING)),
    )


def baselines(bench: Bench) -> None:
    """The other baselines, and ArduPilot's logic with ArduPilot's own defaults. No images."""
    variants = (
        ("`px4-precland`", baseline("px4-precland"), ("still", "rover")),
        ("`pid`", baseline("pid"), OPEN_AIR),
        (f"`{RIVAL}`, untuned", baseline(RIVAL) | ARDUPILOT_DEFAULTS, MOVING),
    )
    rows = (
        (f"`{name}`", label, *bench.fly(name, FEW_RUNS, label, overrides, images=False).cells())
        for label, overrides, names in variants
        for name in bench.chosen(names)
    )
    print_table(("Mission", "Controller", *COLUMNS), rows)


def envelope(bench: Bench) -> None:
    """Target 3: 95 % and no crash at each edge, and no crash past it, where no images are drawn."""

    def row(edge: str, mission: str, overrides: dict[str, float]) -> tuple[object, ...]:
        inside = edge in ENVELOPE
        flown = bench.fly(mission, 100 if inside else RUNS_PAST_THE_EDGE, edge, overrides, images=inside)
        met = not flown.crashes and (not inside or 100 * flown.successes >= 95 * flown.runs)
        return (edge if inside else f"Past it: {edge}", *flown.cells(), verdict(met))

    edges = (ENVELOPE | PAST_THE_ENVELOPE).items()
    print_table(
        ("Edge", *COLUMNS, "Met"), (row(edge, *case) for edge, case in edges if bench.chosen(case[:1]))
    )


def mixes(bench: Bench) -> None:
    """Mixes of wind, delays, mass, drag, pad and lens that nothing was tuned on. No images."""
    summaries = []

    def row(number: int) -> tuple[object, ...]:
        mix = draw_mix(number, Random(f"{bench.seed}/{number}"))
        summaries.append(bench.fly(mix.mission, FEW_RUNS, f"mix {number}", mix.overrides, images=False))
        return (f"`{mix.mission}`", mix.description, *summaries[-1].cells())

    print_table(("Mission", "Mix", *COLUMNS), map(row, range(MIXES)))
    print(overall(summaries), end="\n\n")


def rotorpy(bench: Bench) -> None:
    """RotorPy's Hummingbird, with default controller settings: at least 19 of 20."""

    def row(name: str) -> tuple[object, ...]:
        flown = bench.fly(name, FEW_RUNS, "hummingbird", HUMMINGBIRD)
        return (f"`{name}`", *flown.cells(), verdict(20 * flown.successes >= 19 * flown.runs))

    sys.path.append(str(ROOT))
    print_table(("Mission", *COLUMNS, "Met"), map(row, bench.chosen(("rover", "road", "erratic"))))


def modes(bench: Bench) -> None:
    """Rendered images beside projected sightings. They agree where all three pairs of intervals overlap."""
    if not bench.images:
        print("Left out, since it needs images.\n")
        return

    def row(name: str) -> tuple[object, ...]:
        both = bench.fly(name, 100), bench.fly(name, 100, images=False)
        intervals = [
            (s.success_interval, s.miss_median_interval_m, s.time_to_land_median_interval_s) for s in both
        ]
        agree = all(a[0] <= b[1] and b[0] <= a[1] for a, b in zip(*intervals, strict=True))
        return (f"`{name}`", *brief(both[0]), *brief(both[1]), verdict(agree))

    sides = [
        f"{side}: {column}"
        for side in ("Images", "Projected")
        for column in ("successes", "miss, cm", "time, s")
    ]
    print_table(("Mission", *sides, "Agree"), map(row, bench.chosen(OPEN_AIR)))


PARTS = {part.__name__: part for part in (scenarios, rival, baselines, envelope, mixes, rotorpy, modes)}


def git(*words: str) -> str:
    return subprocess.run(
        ["git", *words], cwd=ROOT, check=True, capture_output=True, text=True
    ).stdout.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--missions", nargs="+", choices=MEDIAN_MISS_TARGETS_CM, help="only these scenarios")
    parser.add_argument(
        "--runs", type=int, help=f"flights a row; by default 100 for a target, else {FEW_RUNS} or more"
    )
    parser.add_argument("--no-images", action="store_true", help="quicker, but no final figure")
    parser.add_argument("--commit", default="HEAD", help="take the seeds from this one, to repeat its table")
    parser.add_argument("--out", type=Path, help="by default, runs/benchmark-COMMIT")
    parser.add_argument("--jobs", type=int, help="processes; by default, one a core")
    parser.add_argument("--scheduler", help="a Dask scheduler's address")
    given = parser.parse_args()

    commit = git("rev-parse", "--verify", "--end-of-options", given.commit)[:7]
    out = given.out or Path("runs", f"benchmark-{commit}")
    bench = Bench(
        int(commit, 16), out, given.runs, not given.no_images, given.missions, given.jobs, given.scheduler
    )
    changed = ", with changes to the code since" if git("diff", "--stat", commit, "--", "alight") else ""
    images = "" if bench.images else " No images were rendered."
    print(f"Commit {commit}{changed}. Seeds from {bench.seed}.{images}\n")
    for name in given.parts:
        print(f"### {PARTS[name].__doc__}\n")
        PARTS[name](bench)


if __name__ == "__main__":
    main()
