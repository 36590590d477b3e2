import json
import os
import pty
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import alight
from alight.cli.app import build_app

NO_IMAGES = ("--set", "sim.render=false")
PROGRAM = (sys.executable, "-m", "alight")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(build_app(), arguments)


def test_version():
    assert run("--version").stdout == f"alight {alight.__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "status"), [(["--help"], 0), (["list"], 0), (["fly", "--set", "search.speed=fast"], 2)]
)
def test_quick_answers_import_nothing_heavy(arguments, status):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *PROGRAM[1:], *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == status
    assert "typer" in imported
    assert not imported & {"cv2", "scipy", "matplotlib", "av", "numpy"}


def test_bad_input_is_one_line_in_the_users_own_words():
    result = run("fly", "[/bold]:smile:.yaml", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert line.startswith("error: there is no file [/bold]:smile:.yaml")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fly high.yaml", "high.yaml: search.altitude: 100 m is above the ceiling"),
        ("fly high.yaml --set search.altitude=90", "--set: search.altitude: 90 m is above the ceiling"),
        ("campaign rover high.yaml", "high.yaml: search.altitude: 100 m is above the ceiling"),
        ("campaign rover --sweep search.speed=1,fast", "--sweep: search.speed: must be a valid number"),
        ("fly --set control.observer=json:loads", "--set: control.observer: 'json:loads' is not a"),
    ],
)
def test_a_setting_is_blamed_on_whatever_stated_it(command, message, tmp_path):
    (tmp_path / "high.yaml").write_text("search: {altitude: 100}")
    result = run(*command.split())
    assert result.exit_code == 2
    assert result.stderr.startswith(f"error: {message}")


def test_list_names_the_built_ins():
    entries = [json.loads(line) for line in run("list", "--json").stdout.splitlines()]
    assert {("mission", "rover"), ("pad", "a4")} <= {(entry["kind"], entry["name"]) for entry in entries}
    assert "deck-50cm" in run("list").stdout


def test_a_file_from_init_flies_and_is_never_overwritten(tmp_path):
    assert run("init", "road").exit_code == 0
    assert run("init", "still", "--out", "road.yaml").exit_code == 2
    result = run("fly", "road.yaml", *NO_IMAGES, "--json")
    summary = json.loads(result.stdout)
    assert (result.exit_code, summary["outcome"], summary["truth"]["verdict"]) == (
        0,
        "landed_on_pad",
        "success",
    )
    assert (summary["states"][0], summary["states"][-1]) == ("preflight", "done")
    assert {"miss_m", "slip_mps", "sink_mps", "time_to_land_s", "clearance_m"} <= summary["truth"].keys()

    first = (tmp_path / summary["report"]).read_bytes()
    again = json.loads(run("report", summary["log"], "--json").stdout)["report"]
    assert again != summary["report"]
    assert (tmp_path / again).read_bytes() == first


@pytest.mark.parametrize("source", [["px4"], ["rover", "--set", "vehicle.kind=ardupilot"]])
def test_init_gives_a_real_vehicle_cautious_limits_and_no_guessed_geometry(source, tmp_path):
    assert run("init", *source, "--out", "mine.yaml").exit_code == 0
    mission = alight.load_mission("mine.yaml")
    assert (mission.safety.max_speed, mission.touchdown.motor_stop, mission.search.path) == (
        3,
        "autopilot",
        (),
    )
    assert "STATE THIS before a real flight. The body's origin" in (tmp_path / "mine.yaml").read_text("utf-8")
    refused = run("fly", "mine.yaml", "--yes")
    assert refused.exit_code == 2
    assert all(key in refused.stderr for key in ("vehicle.gear_height", "pad", "safety.fence_radius"))


def test_a_flight_that_does_not_land_on_the_pad_exits_with_1():
    result = run("fly", "road", *NO_IMAGES, "--set", "search.timeout=0.1")
    assert result.exit_code == 1
    assert result.stdout.startswith("Landed elsewhere after")
    assert "failsafe" in result.stderr


def test_a_closed_pipe_is_no_error_to_report():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*PROGRAM, "list", "--json"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.stderr == b""


def test_closing_the_terminal_lands_the_vehicle_and_keeps_the_records(tmp_path):
    terminal, programs_end = pty.openpty()
    follow = ["fly", "rover", *NO_IMAGES, "--set", "landing.enabled=false", "--set", "landing.timeout=9999"]
    logged_in = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    process = subprocess.Popen(
        [sys.executable, "-c", logged_in, *PROGRAM, *follow, "--out", "."], stdin=programs_end
    )
    os.close(programs_end)
    shown = b""
    while b"m aside" not in shown:
        shown += os.read(terminal, 4096)
    os.close(terminal)
    process.wait(120)
    ending = alight.open_log(tmp_path).ending()
    assert (ending.outcome, ending.score.verdict) == ("landed_elsewhere", "safe")
    assert "abort" in ending.reason
    assert (tmp_path / "report.html").exists()
