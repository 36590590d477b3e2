import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from alight.cli.app import build_app
from alight.configs.loading import load_mission


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def learn(*arguments):
    return CliRunner().invoke(build_app(), ["learn", "brake", *arguments])


@pytest.mark.slow
def test_it_writes_weights_that_a_mission_loads():
    result = learn("--speeds", "1", "--json")
    assert result.exit_code == 0, result.output
    [lesson] = json.loads(result.stdout)["lessons"]
    assert lesson["late_stops"] <= 4
    assert lesson["closest_m"] > 0.5
    weights = load_mission("still", {"braking.weights": "brake.yaml"}).braking.weights
    assert weights.level == ((1.0, pytest.approx(1.0, abs=0.1)),)
    assert weights.up == load_mission("still").braking.weights.up


@pytest.mark.slow
def test_a_flight_that_ends_early_writes_nothing():
    result = learn("--set", "sim.battery={charge: 0.25, endurance: 200}")
    assert result.exit_code == 1
    assert "the battery is low" in result.output
    assert not Path("brake.yaml").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--ways", "sideways"], "not one of level"),
        (["--speeds", "fast"], "not a list of numbers"),
        (["--speeds", "nan"], "the least speed"),
        (["--speeds", "30"], "safety.max_speed"),
        (["--speeds", "8", "--set", "safety.fence_radius=10"], "safety.fence_radius"),
        (["--ways", "up", "--set", "safety.ceiling=6"], "safety.ceiling"),
    ],
)
def test_what_cannot_be_flown_is_refused_on_the_ground(arguments, words):
    result = learn(*arguments)
    assert result.exit_code == 2
    assert words in result.output
    assert not list(Path().iterdir())
