"""Draws an aircraft, a pad and weather that differ from every scenario's all at once."""

from dataclasses import dataclass
from random import Random

import alight
from alight.mission.search import plan_search

MISSIONS = ("rover", "road", "roundabout", "erratic", "crossing", "ship", "still", "shaky")
LENSES = {
    "70° lens": {"width": 640, "height": 480, "fx": 457, "fy": 457, "cx": 324, "cy": 236},
    "80° lens at 960×540": {
        "width": 960,
        "height": 540,
        "fx": 600,
        "fy": 600,
        "cx": 475,
        "cy": 273,
        "distortion": [-0.08, 0.01, 0.001, -0.001, 0],
    },
    "115° fisheye at 800×600": {
        "width": 800,
        "height": 600,
        "fx": 410,
        "fy": 410,
        "cx": 402,
        "cy": 297,
        "model": "fisheye",
        "distortion": [-0.03, 0.004, 0, 0],
    },
}
PADS = {
    "`deck-50cm`": "deck-50cm",
    "a five-tag 80 cm pad": {
        "size": [0.8, 0.8],
        "tags": [
            {"id": 30, "size": 0.28, "x": -0.2, "y": 0.22},
            {"id": 31, "size": 0.28, "x": 0.2, "y": -0.22},
            {"id": 32, "size": 0.14, "x": 0.16, "y": 0.16},
            {"id": 33, "size": 0.14, "x": -0.16, "y": -0.16},
            {"id": 34, "size": 0.06},
        ],
    },
}
OFF_PATH_IN_LANES = 0.3
"""As in the scenarios, where 1.5 m is that share of a lane: no search finds what its camera never covers."""


@dataclass(frozen=True)
class Mix:
    mission: str
    description: str
    overrides: dict[str, object]


def draw_mix(number: int, random: Random) -> Mix:
    mission = MISSIONS[number % len(MISSIONS)]
    lens, pad = random.choice(list(LENSES)), random.choice(list(PADS))
    wind, video, command = random.randint(0, 8), random.randrange(40, 301, 10), random.randrange(20, 81, 10)
    mass, drag = round(random.uniform(0.8, 1.3), 2), round(random.uniform(0.5, 1.6), 1)
    overrides = {
        "camera.calibration": LENSES[lens],
        "pad": PADS[pad],
        "search.lane_width": None,
        "sim.wind.speed": wind,
        "sim.camera.latency": video / 1000,
        "sim.commands.latency": command / 1000,
        "sim.mass_scale": mass,
        "sim.drag_scale": drag,
    }
    lane_width = plan_search(alight.load_mission(mission, overrides)).lane_width
    overrides["sim.platform.off_path"] = round(min(1.5, OFF_PATH_IN_LANES * lane_width), 2)
    conditions = f"wind {wind} m/s, video {video} ms, commands {command} ms, mass ×{mass}, drag ×{drag}"
    return Mix(mission, f"{conditions}, {pad}, {lens}", overrides)
