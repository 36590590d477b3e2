"""Landings on the ground in gusty wind, forced by a low battery, without images."""

import argparse

from scenarios import print_table

from alight.configs.loading import load_mission
from alight.mission.autopilot import Autopilot
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig

WINDS = (10, 13, 16)
MOTOR_STOPS = ("forced", "autopilot")
GIVES_UP_AT_ONCE = {
    "sim.render": False,
    "safety.low_battery": 0.5,
    "sim.battery.charge": 0.503,
    "search.altitude": 1.3,
    "sim.platform.lead": 500,
}


def crashes(wind: float, motor_stop: str, runs: int) -> int:
    mission = load_mission(
        "gale", GIVES_UP_AT_ONCE | {"sim.wind.speed": wind, "touchdown.motor_stop": motor_stop}
    )
    rigs = (SimulatedRig(mission, seed) for seed in range(runs))
    endings = (run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities)) for rig in rigs)
    return sum(ending.score.verdict == "crash" for ending in endings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    print_table(
        ("Wind (m/s)", *(f"Crashes in {runs} with `{stop}`" for stop in MOTOR_STOPS)),
        ((wind, *(crashes(wind, stop, runs) for stop in MOTOR_STOPS)) for wind in WINDS),
    )
