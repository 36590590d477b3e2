import csv
import gc
import json
import shlex
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

import alight
from alight.cli.app import build_app
from alight.errors import InputError
from alight.sim.world import World

NO_IMAGES = {"sim.render": False}
RAISING = {**NO_IMAGES, "vehicle.kind": "tests.runtime.campaign.airframes:Raising"}
DYING = {**NO_IMAGES, "vehicle.kind": "tests.runtime.campaign.airframes:Dying"}


def fly(out, runs=3, **options):
    return alight.campaign(
        "road", runs, out=out, **{"overrides": NO_IMAGES, "jobs": 1, "report": False, **options}
    )


def command(*words):
    return CliRunner().invoke(build_app(), list(map(str, words)))


def heavy_seeds(runs):
    mission = alight.load_mission("road")
    return [seed for seed in range(runs) if World(mission, seed).airframe.build.mass_scale > 1]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return fly(tmp_path_factory.mktemp("plain"))


def test_an_interrupted_campaign_resumes_to_the_same_results(plain, tmp_path):
    def interrupt(progress):
        if progress.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fly(tmp_path, progress=interrupt)
    journal = tmp_path / "flights.jsonl"
    journal.write_bytes(journal.read_bytes()[:-20])
    resumed = fly(tmp_path)
    assert (resumed.resumed, resumed.results[0].rows) == (1, plain.results[0].rows)
    assert resumed.csv.read_bytes() == plain.csv.read_bytes()
    assert fly(tmp_path, runs=2, seed=1).resumed == 2


def test_flights_with_other_settings_are_never_mixed_in(plain):
    before = plain.csv.read_bytes()
    with pytest.raises(InputError, match="other missions or settings"):
        fly(plain.csv.parent, overrides={**NO_IMAGES, "sim.wind.speed": 9})
    assert plain.csv.read_bytes() == before


def test_files_that_are_not_a_campaigns_are_left_alone(tmp_path):
    (tmp_path / "flights.csv").write_text("mine")
    assert fly(tmp_path, runs=1).csv.parent.parent == tmp_path
    (tmp_path / "flights.jsonl").write_text("mine")
    with pytest.raises(InputError, match="not a campaign's journal"):
        fly(tmp_path, runs=1)
    assert (tmp_path / "flights.csv").read_text() == (tmp_path / "flights.jsonl").read_text() == "mine"


def test_one_flights_exception_loses_no_other_and_is_flown_again_on_resuming(tmp_path):
    flown = fly(tmp_path, runs=4, overrides=RAISING, report=True)
    failed = [row.seed for row in flown.results[0].rows if row.verdict == "error"]
    assert failed == heavy_seeds(4)
    assert 0 < flown.summaries[0].successes == 4 - len(failed) < 4
    assert "ArithmeticError: =too heavy &lt;b&gt;" in flown.report.read_text()
    assert fly(tmp_path, runs=4, overrides=RAISING).resumed == 4 - len(failed)


def test_the_command_in_a_row_flies_that_very_flight(tmp_path):
    mission = alight.load_mission("road", {**NO_IMAGES, "name": "=cmd|' /C calc'!A0"})
    flown = alight.campaign(
        [mission, "gale"],
        1,
        seed=5,
        overrides=NO_IMAGES,
        sweep={"search.centre": [[1, 2]]},
        jobs=1,
        out=tmp_path / "a b",
        report=False,
    )
    rows = list(csv.DictReader(flown.csv.read_text().splitlines()))
    assert [row["mission"] for row in rows] == ["'=cmd|' /C calc'!A0", "gale"]
    for row in rows:
        again = command(*shlex.split(row["command"])[1:], "--json", "--out", tmp_path)
        assert json.loads(again.stdout)["truth"]["miss_m"] == float(row["miss_m"])


def test_the_command_prints_a_json_line_for_each_value_with_null_for_infinity(tmp_path):
    sets = ("--set", "sim.render=false", "--set", "search.timeout=4")
    sweep = ("--sweep", "sim.platform.speed=0,5")
    result = command("campaign", "road", "--runs", 1, "--jobs", 1, *sets, *sweep, "--json", "--out", tmp_path)
    parked, driving = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 0
    assert (parked["mission"], parked["sweep"], parked["successes"]) == ("road", {"sim.platform.speed": 0}, 1)
    assert (driving["successes"], driving["miss_median_m"], driving["time_to_land_median_s"]) == (
        0,
        None,
        None,
    )
    assert (
        "--seed 0 --set sim.render=false --set search.timeout=4 --set sim.platform.speed=5"
        in (tmp_path / "report.html").read_text()
    )


@pytest.mark.parametrize(
    "words",
    [("px4",), ("road", "--jobs", 0), ("road", "--jobs", 1, "--scheduler", "x"), ("road", "--runs", 10**7)],
)
def test_bad_input_exits_2_and_writes_nothing(words, tmp_path):
    result = command("campaign", *words, "--out", tmp_path / "out")
    assert (result.exit_code, result.stdout) == (2, "")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_results_do_not_depend_on_the_number_of_processes(plain, tmp_path):
    assert fly(tmp_path, jobs=2).csv.read_bytes() == plain.csv.read_bytes()


@pytest.mark.slow
def test_a_process_that_dies_loses_only_its_own_flight(tmp_path):
    rows = fly(tmp_path, runs=4, overrides=DYING, jobs=2).results[0].rows
    assert [row.verdict for row in rows] == ["error" if n in heavy_seeds(4) else "success" for n in range(4)]


@pytest.mark.slow
def test_a_flight_leaves_nothing_in_memory_but_its_row(tmp_path):
    blocks = {}

    def count(progress):
        if progress.done in (10, 40):
            gc.collect()
            blocks[progress.done] = sys.getallocatedblocks()

    fly(tmp_path, runs=40, progress=count)
    assert (blocks[40] - blocks[10]) / 30 < 50


def test_numpy_values_are_swept_and_repeated_as_plain_ones(tmp_path):
    overrides = {"sim.render": False, "search.path": np.array([[0, 0], [200, 0]])}
    sweep = {"sim.wind.speed": np.arange(2, 3)}
    flown = alight.campaign("road", 1, seed=np.int64(4), sweep=sweep, overrides=overrides, out=tmp_path)
    assert (
        "--seed 4 --set sim.render=false --set 'search.path=[[0, 0], [200, 0]]' --set sim.wind.speed=2"
        in (flown.csv.read_text())
    )


@pytest.mark.parametrize("seed", [-1, 1.5, "1"])
def test_a_seed_is_a_whole_number(seed, tmp_path):
    with pytest.raises(InputError, match="seed: must be a whole number"):
        alight.campaign("road", 1, seed=seed, out=tmp_path)
