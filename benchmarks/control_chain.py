"""The neural chain, each network left out, and a tuned classical chain, on the same seeds without images.

python benchmarks/control_chain.py [--runs N] [--seed FIRST] [--jobs N]
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path
from statistics import fmean

import alight
from alight.control.rmlp.velocity import tune_velocity, ziegler_nichols
from alight.records.log.reader import open_log
from alight.runtime.campaign.summary import COLUMNS, summarise
from alight.runtime.learning.fine_tuning import FIRST_SEED, landing_cost
from alight.runtime.learning.identification import bench_from

MISSIONS = ("rover", "highway", "roundabout", "erratic", "gale", "ship")
VEHICLES = {"nominal": 1.0, "mass and drag +30 %": 1.3, "mass and drag −30 %": 0.7}
NEURAL = {"landing.controller": "neural", "control.adaptation": "rbf", "control.observer": "immune"}
CLASSICAL = {"landing.controller": "predictive", "control.adaptation": "none", "control.observer": "none"}
TEACHER = "alight.runtime.learning.scripted_pilot:TeacherGuidance"
GRID = {"p": (3.0, 4.5, 6.5), "i": (4.0, 8.0, 16.0), "d": (0.0, 0.3)}


def fly(overrides, runs, seed, jobs):
    with tempfile.TemporaryDirectory() as folder:
        settings = {"sim.render": False, **overrides}
        flown = alight.campaign(
            MISSIONS, runs, seed=seed, overrides=settings, jobs=jobs, out=folder, report=False
        )
    return [row for result in flown.results for row in result.rows]


def best_classical_gains(runs, jobs):
    """On the nominal vehicle, by the cost and on the seeds that fine-tune the landing network."""

    def cost(gains):
        return fmean(
            map(landing_cost, fly({**CLASSICAL, "control.gains.velocity": gains}, runs, FIRST_SEED, jobs))
        )

    return min((dict(zip(GRID, point, strict=True)) for point in product(*GRID.values())), key=cost)


def gains_from_identification():
    with tempfile.TemporaryDirectory() as folder:
        log = alight.fly("identify", {"sim.render": False, **NEURAL}, out=Path(folder)).log
        bench = bench_from(open_log(log), log)
    return tune_velocity(bench).gains.model_dump(), ziegler_nichols(bench).model_dump()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=15, help="of each mission, for each row")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()

    search_runs = max(1, options.runs // 3)
    classical = best_classical_gains(search_runs, options.jobs)
    by_rmlp, by_rule = gains_from_identification()
    chains = {
        "Full neural chain": NEURAL,
        "Without the landing network": {**NEURAL, "landing.controller": "predictive"},
        "Without the RBF": {**NEURAL, "control.adaptation": "none"},
        "Without the immune observer": {**NEURAL, "control.observer": "none"},
        "Classical: predictive and tuned PID": {**CLASSICAL, "control.gains.velocity": classical},
    }
    nominal_only = {
        "Full chain, the teacher's law for the network": {**NEURAL, "landing.controller": TEACHER},
        "Full chain, RMLP gains": {**NEURAL, "control.gains.velocity": by_rmlp},
        "Full chain, Ziegler–Nichols gains": {**NEURAL, "control.gains.velocity": by_rule},
    }

    print("| Vehicle | Chain |", " | ".join(COLUMNS), "|")
    print("|---" * (2 + len(COLUMNS)) + "|")
    for vehicle, scale in VEHICLES.items():
        for name, chain in (chains | nominal_only if scale == 1 else chains).items():
            build = {"sim.mass_scale": scale, "sim.drag_scale": scale}
            summary = summarise(name, {}, fly(chain | build, options.runs, options.seed, options.jobs))
            print(f"| {vehicle} | {name} |", " | ".join(summary.cells()), "|", flush=True)
    print(f"\nEach row pools {options.runs} flights of {', '.join(MISSIONS)}, from seed {options.seed}.")
    print(
        f"The classical gains, {classical}, are the best of {GRID} over {search_runs} other seeds a mission."
    )
    print(f"From one identification flight, the RMLP gave {by_rmlp} and Ziegler–Nichols {by_rule}.")


if __name__ == "__main__":
    main()
