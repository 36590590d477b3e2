"""Whole missions beside RotorPy's own closed loop at 100 Hz, in simulated seconds for each CPU second.

A mission's time covers set-up, physics, sensors, camera, perception, the autopilot and scoring. RotorPy flies
its Hummingbird round a circle with its SE(3) controller and no camera. The two take turns, so that both meet
the same load on the machine. Needs `pip install rotorpy`.
"""

import argparse
import os
import time
from collections.abc import Callable

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import numpy as np
from rotorpy.controllers.quadrotor_control import SE3Control
from rotorpy.environments import Environment
from rotorpy.trajectories.circular_traj import ThreeDCircularTraj
from rotorpy.vehicles.hummingbird_params import quad_params
from rotorpy.vehicles.multirotor import Multirotor
from rotorpy.world import World
from scenarios import OPEN_AIR, print_table

from alight.configs.loading import load_mission
from alight.runtime.campaign.trial import Trial, fly_trial

ROTORPY_SECONDS = 3
RADIUS = 2.0


def fly_rotorpy() -> float:
    hover_speed = np.sqrt(quad_params["mass"] * 9.81 / 4 / quad_params["k_eta"])
    start = {name: np.zeros(3) for name in ("v", "w", "wind")}
    start |= {
        "x": np.array([RADIUS, 0, 0]),
        "q": np.array([0, 0, 0, 1.0]),
        "rotor_speeds": np.full(4, hover_speed),
    }
    environment = Environment(
        Multirotor(quad_params, start),
        SE3Control(quad_params),
        ThreeDCircularTraj(radius=np.array([RADIUS, RADIUS, 0])),
        world=World.empty((-10, 10, -10, 10, -10, 10)),
        sim_rate=100,
    )
    return environment.run(t_final=ROTORPY_SECONDS)["time"][-1]


def mission_flight(name: str, render: bool, seed: int) -> Callable[[], float]:
    trial = Trial(name, load_mission(name, {"sim.render": render}), seed)

    def fly() -> float:
        row = fly_trial(trial)
        if row.verdict == "error":
            raise SystemExit(f"{name}, seed {seed}: {row.reason}")
        return row.flight_s

    return fly


def timed(fly: Callable[[], float]) -> tuple[float, float]:
    start = time.process_time()
    return fly(), time.process_time() - start


def speed(timings: list[tuple[float, float]]) -> float:
    simulated, cpu = np.sum(timings, axis=0)
    return simulated / cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1, help="flights of each scenario in each camera mode")
    runs = parser.parse_args().runs
    for warm_up in (fly_rotorpy, mission_flight("road", True, 0)):
        warm_up()
    peer = []
    ours: dict[bool, dict[str, list[tuple[float, float]]]] = {False: {}, True: {}}
    for seed in range(runs):
        for name in OPEN_AIR:
            peer.append(timed(fly_rotorpy))
            for render, by_mission in ours.items():
                by_mission.setdefault(name, []).append(timed(mission_flight(name, render, seed)))

    rows = [("RotorPy, closed loop at 100 Hz", f"{speed(peer):.1f}", "1", "")]
    for render, by_mission in ours.items():
        overall = speed([timing for timings in by_mission.values() for timing in timings])
        slowest = min(by_mission, key=lambda name: speed(by_mission[name]))
        label = f"Whole missions {'with' if render else 'without'} images"
        worst = f"`{slowest}`, {speed(by_mission[slowest]) / speed(peer):.2f}×"
        rows.append((label, f"{overall:.1f}", f"{overall / speed(peer):.2f}×", worst))
    print_table(("Simulation", "Simulated s per CPU s", "Against RotorPy", "Slowest scenario"), rows)


if __name__ == "__main__":
    main()
