import json

import pytest
from typer.testing import CliRunner

from alight.cli.app import build_app
from alight.configs.loading import load_mission
from alight.runtime.learning.flown import record_flight


def alight(*words):
    return CliRunner().invoke(build_app(), list(map(str, words)))


def flown(mission, folder, *assignments):
    settings = [word for assignment in ("sim.render=false", *assignments) for word in ("--set", assignment)]
    result = alight("fly", mission, "--json", "--out", folder, *settings)
    assert result.exit_code == 0
    return json.loads(result.stdout)["log"]


def test_the_identification_flight_stays_near_home():
    flight = record_flight(load_mission("identify", {"sim.render": False}), 0)
    scripted = [decision.vehicle for _, decision in flight.ticks if decision.mode == "airborne.manual"]
    assert max(abs(complex(*vehicle.position[:2])) for vehicle in scripted) < 2.5


@pytest.mark.slow
def test_tuned_gains_land_the_vehicle_that_they_were_tuned_for(tmp_path):
    file = tmp_path / "gains.yaml"
    result = alight("learn", "gains", flown("identify", tmp_path), "--attitude", "--out", file, "--json")
    tuning = json.loads(result.stdout)
    assert tuning["lag_s"] == pytest.approx(tuning["declared_lag_s"], abs=0.05)
    assert {row["loop"] for row in tuning["rows"]} == {"velocity", "roll", "pitch", "yaw"}
    mission = load_mission("rover", {"sim.render": False, "control.gains": file})
    assert mission.control.gains.velocity and mission.control.gains.attitude
    assert [record_flight(mission, seed).score.verdict for seed in range(3)] == ["success"] * 3


@pytest.mark.slow
def test_a_vehicle_slower_than_it_declares_is_found_out(tmp_path):
    sluggish = "{roll: {p: 80, d: 20}, pitch: {p: 80, d: 20}, yaw: {p: 17, d: 6}}"
    log = flown("identify", tmp_path, f"control.gains.attitude={sluggish}")
    tuning = json.loads(alight("learn", "gains", log, "--out", tmp_path / "gains.yaml", "--json").stdout)
    assert tuning["lag_s"] - tuning["declared_lag_s"] == pytest.approx(20 / 80 - 1 / 6.5, abs=0.05)
    tuned, as_flown = tuning["rows"][:2]
    assert tuned["delayed_cost"] < as_flown["delayed_cost"]


def test_an_ordinary_flight_is_refused(tmp_path):
    result = alight("learn", "gains", flown("rover", tmp_path), "--out", tmp_path / "gains.yaml")
    assert result.exit_code == 2 and "alight fly identify" in result.stderr
    assert not (tmp_path / "gains.yaml").exists()


def test_an_existing_file_is_kept(tmp_path):
    (tmp_path / "gains.yaml").write_text("mine")
    result = alight("learn", "gains", "flight.mcap", "--out", tmp_path / "gains.yaml")
    assert result.exit_code == 2 and "already exists" in result.stderr
    assert (tmp_path / "gains.yaml").read_text() == "mine"
