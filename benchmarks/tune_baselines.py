"""The search behind the baselines' default settings, in `alight/configs/baselines.py`.

Every combination in a baseline's grid flies the same seeds without images. The best has the least geometric
mean of miss × time to land, where no success within 40 s counts as 40 cm × 120 s. The grids include the
originals' own defaults. The PID's ultimate gain and period come first, from a relay experiment.
"""

import argparse
import math
from statistics import fmean, geometric_mean
from tempfile import TemporaryDirectory

import numpy as np
from scenarios import MOVING, print_table

import alight
from alight.messages import Command, Request
from alight.runtime.campaign.trial import Row
from alight.runtime.rig import TICK
from alight.sim.world import World

GRIDS = {
    "px4": {"position_gain": (0.95, 1.5, 2), "acceptance_radius": (0.2, 1), "land_speed": (0.7, 1.5)},
    "ardupilot": {
        "position_gain": (1, 2, 2.5, 3, 4, 5, 6),
        "land_speed": (0.5, 1.5),
        "slow_down": (True, False),
    },
    "pid": {
        "rule": ("classic", "some-overshoot", "no-overshoot", "pi"),
        "cone": (0.3, 1),
        "land_speed": (1, 1.5),
    },
}
CONTROLLERS = {"px4": "px4-precland", "ardupilot": "ardupilot-precland", "pid": "pid"}
FAILURE_COST = 0.4 * 120
RELAY_SPEED, RELAY_SETTLING, RELAY_TIME = 0.5, 15.0, 45.0
SHOWN = 5


def relay_experiment() -> dict[str, float]:
    """Åström and Hägglund's: a fixed speed toward a point makes the loop oscillate at its ultimate period."""
    world = World(alight.load_mission("still", {"sim.wind.speed": 0, "sim.telemetry.velocity_error": 0}), 0)
    easts = [0.01]
    while world.time < RELAY_TIME:
        climb_rate = 1.0 if world.time < 3 else 0.0
        world.send(Command((-math.copysign(RELAY_SPEED, easts[-1]), 0), None, climb_rate, 0, Request.ENGAGE))
        world.advance_to(world.time + TICK)
        easts += [sample.position[0] for sample in world.read().telemetry]
    settled = np.array(easts[round(RELAY_SETTLING / TICK) :])
    period = np.diff(np.flatnonzero(np.diff(np.sign(settled)) > 0)).mean() * TICK
    gain = 4 * RELAY_SPEED / (math.pi * math.sqrt(2) * settled.std())
    return {"ultimate_gain": round(float(gain), 1), "ultimate_period": round(float(period), 2)}


def cost(row: Row) -> float:
    if row.verdict == "error":
        raise SystemExit(f"a flight failed to run: {row.reason}")
    return row.miss_m * row.time_to_land_s if row.verdict == "success" else FAILURE_COST


def tune(baseline: str, runs: int, jobs: int | None) -> None:
    # PX4's logic cannot follow a moving pad with any gain, so its grid is judged where it can land.
    missions, runs = (("still",), 4 * runs) if baseline == "px4" else (MOVING, runs)
    fixed = relay_experiment() if baseline == "pid" else {}
    overrides = {
        "sim.render": False,
        "landing.controller": CONTROLLERS[baseline],
        "landing.timeout": 40,
        "safety.rally_reach": 0,
        f"landing.baseline.{baseline}": fixed,
    }
    sweep = {f"landing.baseline.{baseline}.{name}": values for name, values in GRIDS[baseline].items()}
    with TemporaryDirectory() as folder:
        flown = alight.campaign(
            missions, runs, sweep=sweep, overrides=overrides, jobs=jobs, out=folder, report=False
        )
    by_settings: dict[tuple[object, ...], list[Row]] = {}
    for result in flown.results:
        by_settings.setdefault(tuple(result.case.swept.values()), []).extend(result.rows)
    scored = [
        (geometric_mean(map(cost, rows)), fmean(row.verdict == "success" for row in rows), settings)
        for settings, rows in by_settings.items()
    ]
    measured = "".join(f", {name} {value}" for name, value in fixed.items())
    print(
        f"`{CONTROLLERS[baseline]}`: {len(scored)} combinations × {len(missions) * runs} flights{measured}\n"
    )
    rows = [
        (*settings, f"{100 * share:.0f}", f"{100 * mean:.0f}") for mean, share, settings in sorted(scored)
    ]
    print_table((*GRIDS[baseline], "Successes, %", "Miss × time, cm·s"), rows[:SHOWN])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baselines", nargs="+", choices=GRIDS, default=list(GRIDS))
    parser.add_argument("--runs", type=int, default=2, help="flights of each scenario with each combination")
    parser.add_argument("--jobs", type=int, help="processes; by default, one a core")
    arguments = parser.parse_args()
    for baseline in arguments.baselines:
        tune(baseline, arguments.runs, arguments.jobs)


if __name__ == "__main__":
    main()
