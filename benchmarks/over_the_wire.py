"""Whole missions in real time, through each vehicle's real protocol and encoded video, against the emulators.

Seeds follow from the commit's hash. The `ros2` row needs a Python that has rclpy: see --ros-python. Flights
share the machine, so leave it otherwise idle; an emulator that is kept waiting also reads setpoints late.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from scenarios import print_table

from alight.configs.loading import load_mission
from alight.errors import FlightError
from alight.mission.autopilot import Autopilot
from alight.runtime.live import open_live_rig
from alight.runtime.loop import run_flight

ROWS = {
    "px4": ("px4", {}),
    "ardupilot": ("ardupilot", {}),
    "px4-fast": ("px4", {"sim.platform.speed": 8, "search.speed": 10}),
    "ros2": ("ros2", {}),
    "bebop": ("bebop", {}),
    "ardrone": ("ardrone", {}),
}
COLUMNS = ("Vehicle", "Deck", "Successes", "Crashes", "Median miss", "Longest gap between setpoints", "CPU")


def fly_once(row: str, seed: int) -> dict:
    mission = load_mission(*ROWS[row])
    try:
        rig = open_live_rig(mission, seed, emulate=True)
    except FlightError as refusal:
        return {"verdict": "safe", "reason": str(refusal), "gap": None, "cores": None}
    ending = run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities))
    cores = sum(os.times()[:4]) / rig.aircraft.clock()
    reason = f"{ending.score.reason}; {ending.reason}"
    return asdict(ending.score) | {"reason": reason, "gap": rig.longest_gap, "cores": cores}


def fly_apart(python: str, row: str, seed: int) -> dict:
    command = [python, __file__, "--one", row, "--seed", str(seed)]
    flight = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1])
    print(f"{row}, seed {seed}: {flight['verdict']}: {flight['reason']}", file=sys.stderr, flush=True)
    return flight


def summary(row: str, flights: list[dict]) -> tuple:
    mission = load_mission(*ROWS[row])
    verdicts = [flight["verdict"] for flight in flights]
    miss = statistics.median(each["miss_m"] if each["verdict"] == "success" else math.inf for each in flights)
    flown = [flight for flight in flights if flight["gap"]]
    return (
        f"`{mission.vehicle.kind}`",
        f"{mission.sim.platform.speed:g} m/s, {mission.sim.platform.motion}",
        f"{verdicts.count('success')} of {len(flights)}",
        verdicts.count("crash"),
        f"{miss * 100:.1f} cm" if math.isfinite(miss) else "–",
        f"{max(flight['gap'] for flight in flown) * 1000:.0f} ms" if flown else "–",
        f"{statistics.mean(flight['cores'] for flight in flown):.2f} cores" if flown else "–",
    )


def has_rclpy(python: str) -> bool:
    return subprocess.run([python, "-c", "import rclpy"], capture_output=True).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10, help="flights of each row")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument(
        "--jobs", type=int, default=max(1, 3 * (os.cpu_count() or 1) // 2), help="flights at once"
    )
    parser.add_argument("--seed", type=int, help="the first seed")
    parser.add_argument(
        "--ros-python", default=sys.executable, help="such as $ROS_VENV/bin/python of .ci/ros"
    )
    parser.add_argument("--one", choices=ROWS, help="fly this row once, here, and print JSON")
    given = parser.parse_args()
    if (seed := given.seed) is None:
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=Path(__file__).parent)
        seed = int(commit[:7], 16)
    if given.one:
        print(json.dumps(fly_once(given.one, seed)))
        return

    pythons = {row: given.ros_python if row == "ros2" else sys.executable for row in given.rows}
    if "ros2" in pythons and not has_rclpy(pythons["ros2"]):
        print("The `ros2` row was not flown: this Python has no rclpy.\n")
        del pythons["ros2"]
    with ThreadPoolExecutor(given.jobs) as pool:
        flights = {
            row: [pool.submit(fly_apart, python, row, seed + run) for run in range(given.runs)]
            for row, python in pythons.items()
        }
    print(f"Seeds from {seed}; {given.jobs} flights at once. CPU is that of one flight, with its emulator.\n")
    print_table(COLUMNS, (summary(row, [each.result() for each in flown]) for row, flown in flights.items()))


if __name__ == "__main__":
    main()
