"""Flies at a wall with a faulty range finder and a tail wind, and lands on `road` with and without one.

python benchmarks/braking.py [--approaches N] [--landings N] [--controllers ico px4] [--seed FIRST]
"""

import argparse
import cmath
import math
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from statistics import median

from scenarios import print_table

from alight.configs.loading import load_mission
from alight.frames import along, clip, direction, horizontal, wrap_angle
from alight.messages import Sticks
from alight.mission.autopilot import Autopilot
from alight.mission.rules import GO_AROUND, MANUAL
from alight.runtime.interruption import Interruption
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig

FORWARD = {"rangefinders": [{"direction": "forward"}], "sim.render": False}
HARSH = {
    "sim.wind.speed": 5,
    "sim.lidar": {"stray_zeros": 0.03, "false_echoes": 0.01, "dropout_every": 2, "stuck_every": 15},
    "sim.platform.within": 0,
}
SPEED_BANDS = (0.5, 1.5, 3.0, 5.0, 8.0)
ARRIVED = 1.2
"""The gap to the wall, in metres, at which the clock stops."""
PUSHING_ON = 2.0
"""Seconds for which the sticks still ask for full speed after that."""
LONGEST = 60.0
AIMED = 0.05


@dataclass(frozen=True)
class Approach:
    speed: float
    clearance: float
    time_to_arrive: float


class Pilot:
    """Turns to face the wall, and then holds the stick forward whatever happens."""

    def __init__(self, rig: SimulatedRig, bearing: complex, speed: float, distance: float) -> None:
        self.rig, self.bearing, self.speed, self.distance = rig, bearing, speed, distance
        self.interruption = Interruption(leave_after=1)
        self.set_out = self.arrived = math.inf

    def __call__(self, last) -> Sticks:
        world = self.rig.world
        if not last or last.mode != MANUAL:
            return Sticks()
        turn = wrap_angle(cmath.phase(self.bearing) - last.vehicle.heading)
        if abs(turn) < AIMED:
            self.set_out = min(self.set_out, world.time)
        if (
            self.distance - along(horizontal(world.airframe.body.position), self.bearing)
            < ARRIVED + world.airframe.hull.tip_radius
        ):
            self.arrived = min(self.arrived, world.time)
        if world.time > min(self.arrived + PUSHING_ON, LONGEST):
            self.interruption.request()
        velocity = self.speed * self.bearing / direction(last.vehicle.heading) * (world.time >= self.set_out)
        return Sticks(velocity.real, velocity.imag, 0.0, clip(1.5 * turn, -1.4, 1.4))


def approach(base, seed: int) -> Approach:
    speed = Random(seed).uniform(SPEED_BANDS[0], SPEED_BANDS[-1])
    wind = horizontal(SimulatedRig(base, seed).world.wind.mean)
    # Far enough to reach the speed before any of the controllers begins to brake.
    bearing, distance = wind / abs(wind), 4 + 3 * speed + speed**2 / 5
    centre = (distance + 0.5) * bearing
    wall = {"position": [centre.real, centre.imag], "width": 60, "depth": 1, "height": 15}
    mission = load_mission(
        base, {"sim.obstacles": [{**wall, "turn_deg": math.degrees(cmath.phase(bearing))}]}
    )
    rig = SimulatedRig(mission, seed)
    pilot = Pilot(rig, bearing, speed, distance)
    autopilot = Autopilot(mission.for_autopilot(), rig.capabilities)
    ending = run_flight(rig, autopilot, sticks=pilot, interruption=pilot.interruption)
    if ending.warnings or MANUAL not in ending.states[-2:]:
        raise SystemExit(f"seed {seed} did not fly at the wall: {ending.transitions[-1]} {ending.warnings}")
    return Approach(speed, ending.score.clearance_m, pilot.arrived - pilot.set_out)


def wall_rows(controller: str, seeds: range):
    base = load_mission("still", {**FORWARD, **HARSH, "braking.controller": controller})
    flown = [approach(base, seed) for seed in seeds]
    for slowest, fastest in (*pairwise(SPEED_BANDS), (SPEED_BANDS[0], SPEED_BANDS[-1])):
        if band := [one for one in flown if slowest <= one.speed <= fastest]:
            clearances = [one.clearance for one in band]
            yield (
                f"`{controller}`",
                f"{slowest:g} to {fastest:g}",
                len(band),
                clearances.count(0.0),
                sum(clearance < base.braking.clearance for clearance in clearances),
                f"{min(clearances):.2f}",
                f"{median(one.time_to_arrive for one in band):.1f}",
            )


def road_row(name: str, overrides, seeds: range):
    mission = load_mission("road", overrides)
    endings = []
    for seed in seeds:
        rig = SimulatedRig(mission, seed)
        endings.append(run_flight(rig, Autopilot(mission.for_autopilot(), rig.capabilities)))
    verdicts = [ending.score.verdict for ending in endings]

    def typical(figure: str) -> float:
        return median(getattr(e.score, figure) if e.score.verdict == "success" else math.inf for e in endings)

    return (
        name,
        f"{verdicts.count('success')} of {len(seeds)}",
        verdicts.count("crash"),
        f"{100 * typical('miss_m'):.1f}",
        f"{typical('time_to_land_s'):.1f}",
        sum(ending.states.count(GO_AROUND) for ending in endings),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--approaches", type=int, default=1000, help="for each controller")
    parser.add_argument("--landings", type=int, default=100, help="on `road`, each way")
    parser.add_argument("--controllers", nargs="+", default=["ico", "px4"])
    parser.add_argument("--seed", type=int, default=0, help="the first")
    options = parser.parse_args()
    if seeds := range(options.seed, options.seed + options.approaches):
        print_table(
            (
                "Brake",
                "Speed, m/s",
                "Runs",
                "Collisions",
                "Under 0.5 m",
                "Closest, m",
                "Median time to arrive, s",
            ),
            (row for controller in options.controllers for row in wall_rows(controller, seeds)),
        )
    if seeds := range(options.seed, options.seed + options.landings):
        print_table(
            ("`road`", "Successes", "Crashes", "Median miss, cm", "Median time to land, s", "Go-arounds"),
            (
                road_row(name, overrides, seeds)
                for name, overrides in (("No range finder", {"sim.render": False}), ("One, forward", FORWARD))
            ),
        )


if __name__ == "__main__":
    main()
