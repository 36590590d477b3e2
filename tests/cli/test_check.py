import json
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from alight.cli.app import build_app
from alight.configs.stored import BUILT_IN
from alight.sim.emulators.ports import free_udp_port

MISSION = """
vehicle:
  kind: px4
  link: udpin:127.0.0.1:{link}
  gear_height: 0.15
camera:
  source: http://127.0.0.1:{video}/stream.mjpg
  calibration: camera.yaml
  position: [0.04, 0.0, -0.03]
  rotation_deg: [0, 0, 0]
  latency: 0.08
pad: pad.yaml
search:
  pattern: path
  path: [[0, 0], [400, 0]]
  altitude: 4.5
  speed: 5.0
touchdown:
  motor_stop: forced
safety:
  fence_radius: 600
  max_speed: 12
"""


def check(*arguments):
    result = CliRunner().invoke(build_app(), ["check", *map(str, arguments), "--json"])
    findings = {line["subject"]: line for line in map(json.loads, result.stdout.splitlines())}
    return result, findings


def write_mission(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        video = probe.getsockname()[1]
    (folder / "camera.yaml").write_bytes((BUILT_IN / "cameras" / "wide-vga.yaml").read_bytes())
    (folder / "pad.yaml").write_bytes((BUILT_IN / "pads" / "deck-1m.yaml").read_bytes())
    (folder / "mine.yaml").write_text(MISSION.format(link=free_udp_port(), video=video))
    return folder / "mine.yaml"


@contextmanager
def emulating(mission):
    command = [sys.executable, "-m", "alight", "emulate", str(mission), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as emulator:
        try:
            yield json.loads(emulator.stdout.readline())
        finally:
            emulator.send_signal(signal.SIGINT)
        assert json.loads(emulator.stdout.readline())["longest_gap_s"] is None
    assert emulator.returncode == 0


def test_a_simulated_mission_passes_and_hears_that_nothing_senses_obstacles():
    result, findings = check("rover")
    assert result.exit_code == 0
    assert "nothing senses obstacles" in findings["obstacles"]["detail"]


@pytest.mark.parametrize(
    ("setting", "subject"),
    [
        ("search.altitude=25", "search"),
        ("camera.position=[0,0,-0.5]", "pad"),
        ("safety.rally_point=[0,9000]", "limits"),
    ],
)
def test_a_mission_that_cannot_work_fails(setting, subject):
    result, findings = check("rover", "--set", setting)
    assert (result.exit_code, findings[subject]["level"]) == (1, "failure")


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("  link:", "vehicle.link"),
        ("  gear_height:", "vehicle.gear_height"),
        ("  source:", "camera.source"),
        ("  calibration:", "camera.calibration"),
        ("  position:", "camera.position"),
        ("pad:", "pad"),
        ("  fence_radius:", "safety.fence_radius"),
    ],
)
def test_a_real_vehicle_gets_no_guessed_geometry(tmp_path, line, key):
    mission = write_mission(tmp_path)
    mission.write_text(mission.read_text().replace(f"\n{line}", f"\n#{line}"))
    result, _ = check(mission)
    assert result.exit_code == 2
    assert f"must state {key}." in result.stderr


def test_a_simulated_vehicle_cannot_be_rocked_or_emulated():
    assert check("rover", "--rock")[0].exit_code == 2
    assert CliRunner().invoke(build_app(), ["emulate", "rover"]).exit_code == 2


@pytest.mark.slow
def test_a_complete_mission_is_checked_against_alight_emulate(tmp_path):
    mission = write_mission(tmp_path)
    with emulating(mission) as reach:
        assert reach["link"] in mission.read_text()
        result, findings = check(mission)
        assert result.exit_code == 0, findings
        assert {
            "telemetry",
            "battery",
            "camera",
            "calibration",
            "COM_OBL_RC_ACT",
            "search",
        } <= findings.keys()

        result, findings = check(
            mission, "--set", "camera.calibration.height=360", "--set", "camera.calibration.cy=180"
        )
        assert (result.exit_code, findings["calibration"]["level"]) == (1, "failure")


@pytest.mark.slow
def test_no_vehicle_is_a_failed_check(tmp_path):
    result, findings = check(write_mission(tmp_path), "--set", "vehicle.link=/dev/no-such-port")
    assert (result.exit_code, findings["link"]["level"]) == (1, "failure")


@pytest.mark.slow
def test_rocking_an_emulated_vehicle_measures_its_video_delay():
    result, findings = check("px4", "--emulate", "--rock", "--set", "sim.camera.latency=0.23")
    assert (result.exit_code, findings["mounting"]["level"]) == (0, "ok")
    assert findings["video delay"]["level"] == "warning"
    # Encoding and decoding add to the delay, by as much as the machine is busy.
    assert int(findings["video delay"]["detail"].split()[0]) >= 225
