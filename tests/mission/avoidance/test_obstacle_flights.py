"""Whole flights among obstacles, judged by the simulator's truth."""

from dataclasses import replace

import pytest

from alight.configs.loading import load_mission
from alight.frames import add
from alight.messages import Sticks
from alight.mission import states
from alight.mission.autopilot import Autopilot
from alight.mission.avoidance.governor import Governor
from alight.runtime.interruption import Interruption
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig
from tests.mission.flights import Flight

ALL_WAYS = [{"direction": way} for way in ("forward", "up", "down")]
PAD_BEYOND = {"sim.platform": {"lead": 22, "speed": 0}}


def wall(east, north=0, **stated):
    return {"position": [east, north], **stated}


def fly(overrides, mission="corridor", sticks=None, until=200):
    """The ending, and the truth at each tick."""
    mission = load_mission(mission, {"sim.render": False, **overrides})
    rig, interruption, truths = SimulatedRig(mission, 0), Interruption(leave_after=1), []

    def watch(observation, decision, frame, truth):
        truths.append(truth)
        if truth.time > until:
            interruption.request()

    autopilot = Autopilot(mission.for_autopilot(), rig.capabilities)
    ending = run_flight(rig, autopilot, [watch], sticks=sticks, interruption=interruption)
    assert not ending.warnings
    assert not autopilot.situation.fault
    return ending, truths


def test_corridor_passes_three_obstacles_and_lands():
    ending, _ = fly({})
    assert ending.score.verdict == "success"
    assert ending.score.clearance_m >= 0.5
    assert ending.states.count(states.SIDESTEP) >= 3


def test_without_its_range_finder_corridor_ends_at_the_first_wall():
    assert fly({"rangefinders": []})[0].score.reason == "collided with a wall"


@pytest.mark.parametrize(
    "obstacle",
    [wall(10, 0.6, kind="pole", width=0.15), wall(10, width=8, turn_deg=40), wall(11, width=5, depth=6)],
    ids=["thin pole off the line", "slanting wall", "house"],
)
def test_it_finds_a_way_round(obstacle):
    score = fly({"sim.obstacles": [obstacle], **PAD_BEYOND})[0].score
    assert score.verdict == "success"
    assert score.clearance_m >= 0.5


def test_it_climbs_only_with_beams_to_show_the_way():
    fence = {"sim.obstacles": [wall(10, width=100, height=6.5, depth=2)], **PAD_BEYOND}
    over, _ = fly({**fence, "rangefinders": ALL_WAYS})
    assert over.score.verdict == "success"
    assert over.score.clearance_m >= 0.5
    back, truths = fly(fence)
    assert "a dead end" in back.reason
    assert back.states.count(states.BRAKE) == 1
    assert max(truth.world_from_body.position[2] for truth in truths) < 6
    assert back.score.reason == "landed on the ground"


def test_a_ceiling_stops_the_climb():
    score = fly({"rangefinders": ALL_WAYS, "sim.obstacles": [wall(0, kind="ceiling", height=3.5)]})[0].score
    assert score.verdict == "safe"
    assert 0.5 <= score.clearance_m < 1.2


def test_a_chase_that_is_cut_off_finds_the_pad_again_before_it_lands():
    chase = {"sim.obstacles": [wall(17, width=6)], "sim.platform": {"lead": 5, "speed": 2}, "search.speed": 4}
    ending, _ = fly(chase)
    changes = [(change.source, change.target) for change in ending.transitions]
    assert (states.FOLLOW, states.BRAKE) in changes
    assert {target for source, target in changes if source == states.SIDESTEP} <= {
        states.EXPLORE,
        states.BRAKE,
    }
    assert ending.outcome == "landed_on_pad"
    assert ending.score.verdict != "crash"
    assert ending.score.clearance_m >= 0.5


@pytest.mark.parametrize(("width", "north"), [(4, 16), (100, 5)], ids=["goes round", "lands short"])
def test_a_failsafes_return_meets_a_wall(width, north):
    across = wall(0, 8, width=width, turn_deg=90)
    ending, truths = fly({"sim.obstacles": [across], "search.timeout": 1, "safety.rally_point": [0, 16]})
    assert ending.reason == "the search ended without a pad to land on"
    assert ending.score.reason == "landed on the ground"
    assert ending.score.clearance_m >= 0.5
    assert truths[-1].world_from_body.position[1] == pytest.approx(north, abs=2)


def test_a_waypoint_inside_an_obstacle_ends_in_a_failsafe():
    ending, _ = fly({"sim.obstacles": [wall(12, width=4, depth=4)], "search.path": [[0, 0], [12, 0]]})
    assert "a dead end" in ending.reason
    assert ending.score.verdict == "safe"


def test_it_backs_away_from_what_keeps_coming():
    sensors = [{"direction": way} for way in ("forward", "left", "back", "right")]
    coming = {"sim.obstacles": [wall(8, width=40, velocity=[-0.5, 0])], "rangefinders": sensors}
    ending, truths = fly(coming, sticks=lambda _: Sticks(), until=25)
    assert ending.score.clearance_m >= 0.5
    assert truths[-1].world_from_body.position[0] < -5


@pytest.mark.parametrize("sensors", [ALL_WAYS[:1], ALL_WAYS], ids=["forward", "all ways"])
def test_a_stale_range_finder_stops_motion_its_way_and_the_vehicle_lands(sensors):
    ending, truths = fly({"rangefinders": sensors, "sim.obstacles": [], "sim.lidar.fails_at": 5})
    assert "rangefinders.0 has given no readings" in ending.reason
    assert ending.score.reason == "landed on the ground"
    easts = [truth.world_from_body.position[0] for truth in truths if truth.time > 7]
    assert max(easts) - min(easts) < 1


def test_speed_is_capped_by_what_a_short_range_can_stop():
    short = {"rangefinders": [{"max": 5}], "search.speed": 8, "sim.obstacles": [wall(30, width=100)]}
    ending, truths = fly(short, until=16)
    assert 2 < max(truth.velocity[0] for truth in truths) < 4.5
    assert states.BRAKE in ending.states
    assert ending.score.clearance_m >= 0.5


def test_neither_the_road_nor_the_pad_is_an_obstacle():
    ending, _ = fly({"rangefinders": ALL_WAYS, "sim.lidar.stuck_every": None}, "road")
    assert ending.score.verdict == "success"
    assert not {states.BRAKE, states.GO_AROUND} & set(ending.states)


def test_with_its_feet_at_the_ground_it_settles_rather_than_backs_away(monkeypatch):
    """With the altitude drifted, the ground's own echo can pass for an obstacle that is coming on."""

    def back_away(_governor, setpoint, *_):
        return replace(setpoint, velocity=1.5 + 0j)

    def drifted(sample):
        return replace(sample, position=add(sample.position, (0, 0, 0.02 * sample.time)))

    def meddle(flight, seen):
        if flight.mode == states.LAND_HERE and flight.truth().world_from_body.position[2] < 0.35:
            monkeypatch.setattr(Governor, "limit_level", back_away)
        return replace(seen, telemetry=tuple(map(drifted, seen.telemetry)))

    no_pad = {"sim.obstacles": [], "sim.platform.lead": 500, "search.timeout": 12}
    assert Flight("corridor", no_pad, meddle).score.reason == "landed on the ground"
