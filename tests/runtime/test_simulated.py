import pytest

from alight.configs.loading import load_mission
from alight.errors import InputError
from alight.frames import horizontal
from alight.mission.autopilot import Autopilot
from alight.runtime.loop import run_flight
from alight.runtime.simulated import SimulatedRig

NO_IMAGES = {"sim.render": False}
SCENARIOS = ("still", "rover", "road", "highway", "roundabout", "erratic", "crossing", "gale", "ship")
SCENARIOS += ("laggy", "murky", "shaky")


def record(mission, seed):
    rig, ticks = SimulatedRig(mission, seed), []
    autopilot = Autopilot(mission.for_autopilot(), rig.capabilities)
    ending = run_flight(
        rig, autopilot, [lambda observation, _, __, truth: ticks.append((observation, truth))]
    )
    return ticks, ending.score


@pytest.mark.parametrize("render", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_seed_gives_the_same_flight_every_time(render):
    mission = load_mission("murky", {"sim.render": render})
    first = record(mission, 1)
    assert record(mission, 2) != first
    assert record(mission, 1) == first


def test_the_scenarios_share_one_set_of_controller_settings():
    shared = {
        load_mission(name).model_dump_json(exclude={"name", "description", "sim", "search", "safety"})
        for name in SCENARIOS
    }
    assert len(shared) == 1


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        *((name, {}) for name in SCENARIOS if name not in ("still", "crossing")),
        ("highway", {"sim.platform.speed": 18, "search.speed": 20, "sim.wind.speed": 1}),
        ("road", {"sim.platform.speed": 9, "search.speed": 11}),
    ],
)
def test_the_search_overtakes_a_platform_that_is_already_at_speed(name, overrides):
    mission = load_mission(name, {**NO_IMAGES, **overrides})
    rig = SimulatedRig(mission, 0)
    autopilot = Autopilot(mission.for_autopilot(), rig.capabilities)
    while not ((observation := rig.observe()).sighting and observation.sighting.pad):
        rig.act(autopilot.step(observation))
        assert observation.time < 25
    nominal, truth = mission.sim.platform.speed, rig.truth()
    assert mission.search.speed >= nominal + min(0.1 * nominal, 0.5) + 1.5
    assert abs(horizontal(truth.pad_velocity)) == pytest.approx(
        nominal, rel=0.3 if name == "erratic" else 0.1
    )
    assert abs(horizontal(truth.velocity)) > nominal + 1


def test_it_refuses_a_real_vehicle():
    with pytest.raises(InputError, match="not a simulated vehicle"):
        SimulatedRig(load_mission("still", {"vehicle.kind": "px4"}), 0)
