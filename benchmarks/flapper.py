"""Compares the flapper's beating wings with their cycle-averaged model, and times both.

python benchmarks/flapper.py [--runs N] [--figure docs/images/flapper-models.svg]
"""

import argparse
import math
import statistics
import time
from pathlib import Path

import numpy as np
from scenarios import print_table

from alight.configs.loading import load_mission
from alight.frames import to_euler
from alight.mission.autopilot import Autopilot
from alight.records.charts import BLUE, INK, Chart, Series
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig

MODELS = {
    "Averaged, no images": {"vehicle.options.wings": "averaged", "sim.render": False},
    "Beating, no images": {"sim.render": False},
    "Beating, with images": {},
}
COLUMNS = ("Wings", "Successes", "Crashes", "Median miss", "Median time to land", "CPU per simulated second")


def fly(overrides, seed, listeners=()):
    mission = load_mission("flapper", overrides)
    rig = SimulatedRig(mission, seed)
    return run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities), listeners)


def table_row(name, runs):
    start = time.process_time()
    endings = [fly(MODELS[name], seed) for seed in range(runs)]
    cost = (time.process_time() - start) / sum(ending.flight_s for ending in endings)
    scores = [ending.score for ending in endings]
    verdicts = [score.verdict for score in scores]

    def median(field):
        return statistics.median(getattr(s, field) if s.verdict == "success" else math.inf for s in scores)

    medians = f"{100 * median('miss_m'):.1f} cm", f"{median('time_to_land_s'):.1f} s"
    return name, f"{verdicts.count('success')} of {runs}", verdicts.count("crash"), *medians, f"{cost:.3f} s"


def pitch_history(name):
    rows = []

    def note(observation, decision, frame, truth):
        rows.append((truth.time, math.degrees(to_euler(truth.world_from_body.rotation)[1])))

    fly(MODELS[name], 0, [note])
    return np.transpose(rows)


def draw(path):
    series = [
        Series("beating wings", *pitch_history("Beating, no images"), colour=BLUE),
        Series("averaged", *pitch_history("Averaged, no images"), colour=INK),
    ]
    chart = Chart("Take-off, search and landing on one seed", "time, s", "pitch, °", series, wide=True)
    path.write_text(chart.svg(), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=20, help="flights of each model")
    parser.add_argument("--figure", type=Path, help="also draw one flight of each into this SVG file")
    arguments = parser.parse_args()
    if arguments.figure:
        draw(arguments.figure)
    print_table(COLUMNS, (table_row(name, arguments.runs) for name in MODELS))


if __name__ == "__main__":
    main()
