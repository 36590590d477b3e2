"""The vision landing paper's flights to a fixed and a moving pad, under the shipped network."""

import math

import numpy as np

from alight.configs.loading import load_mission
from alight.frames import to_euler
from alight.runtime.experiments.claims import Claim, Plot, Reproduction
from alight.runtime.learning.flown import Flown, record_flight

FLIGHTS = 3
SCENES = {"fixed": ("still", {}), "moving": ("road", {"sim.platform.speed": 0.5, "search.speed": 2.0})}


def fly_scene(scene: str) -> list[Flown]:
    name, overrides = SCENES[scene]
    mission = load_mission(name, {"landing.controller": "neural", "sim.render": True, **overrides})
    return [record_flight(mission, seed) for seed in range(FLIGHTS)]


def landing_claim(scene: str, flights: list[Flown]) -> Claim:
    misses = [flight.score.miss_m or 0.0 for flight in flights if flight.score.verdict == "success"]
    return Claim(
        f"Searches for a {scene} pad, tracks it and lands on it, every time",
        "a successful landing; no accuracy given",
        f"{len(misses)} of {len(flights)}, at most {100 * max(misses, default=math.inf):.1f} cm off",
        len(misses) == len(flights),
    )


def attitude_claim(flights: list[Flown]) -> Claim:
    angles = [to_euler(truth.world_from_body.rotation)[:2] for flight in flights for truth in flight.truths]
    largest, limit = math.degrees(np.abs(angles).max()), math.degrees(flights[0].capabilities.max_tilt)
    return Claim(
        f"Roll and pitch stay bounded, within the vehicle's tilt limit of {limit:.0f}°",
        "bounded",
        f"{largest:.0f}° at most",
        largest < limit,
    )


def plots(scene: str, flight: Flown) -> tuple[Plot, Plot]:
    times = [truth.time for truth in flight.truths]
    vehicle = np.array([truth.world_from_body.position for truth in flight.truths])
    pad = np.array([truth.world_from_pad.position for truth in flight.truths])
    offsets = dict(zip(("east", "north", "up"), (vehicle - pad).T, strict=True))
    angles = np.degrees([to_euler(truth.world_from_body.rotation) for truth in flight.truths]).T
    return (
        Plot(
            f"The vehicle from the {scene} pad",
            "time, s",
            "distance, m",
            {name: (times, m) for name, m in offsets.items()},
        ),
        Plot(
            f"Attitude, {scene} pad",
            "time, s",
            "angle, °",
            {"roll": (times, angles[0]), "pitch": (times, angles[1])},
        ),
    )


def run() -> Reproduction:
    flights = {scene: fly_scene(scene) for scene in SCENES}
    return Reproduction(
        "Vision landing network",
        "A Vision-Based Neural Network Controller for the Autonomous Landing of a Quadrotor "
        "on Moving Targets",
        "The simulated quadrotor takes off, searches and lands on rendered images, in wind. The moving pad "
        "goes straight at 0.5 m/s; the paper's rode on an indoor robot, at a speed that it does not give. "
        "The paper's moving landing was a real flight, and these are not.",
        (
            *map(landing_claim, flights, flights.values()),
            attitude_claim([*flights["fixed"], *flights["moving"]]),
        ),
        tuple(plot for scene in SCENES for plot in plots(scene, flights[scene][0])),
    )
