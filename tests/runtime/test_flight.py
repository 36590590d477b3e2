import io
import json
import signal
import subprocess
import sys

import pytest

import alight
from alight.errors import FlightError, InputError
from alight.runtime.simulated import SimulatedRig
from alight.runtime.verify import verify

NO_IMAGES = {"sim.render": False}
SCRIPT = """
import json, os, resource, signal, sys
import alight

def at_six_seconds(observation, *_):
    if round(observation.time, 3) == 6:
        {action}

flight = alight.fly("road", {{"sim.render": False}}, out=sys.argv[1], listeners=[at_six_seconds])
print(json.dumps(flight.summary()))
"""


def fly_in_a_process(folder, action):
    command = [sys.executable, "-c", SCRIPT.format(action=action), folder]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_it_lands_with_the_camera_in_the_loop_and_the_log_proves_it(tmp_path):
    flight = alight.fly("road", seed=3, out=tmp_path)
    assert (flight.outcome, flight.truth.verdict, flight.warnings) == ("landed_on_pad", "success", ())
    assert verify(flight.log).first_difference is None
    assert flight.report.read_text(encoding="utf-8").count("data:image/jpeg") >= 4


def test_bad_settings_leave_no_folder(tmp_path):
    with pytest.raises(InputError, match=r"search\.altitude"):
        alight.fly("still", {"search.altitude": 25}, out=tmp_path / "out")
    with pytest.raises(InputError, match="simulated already"):
        alight.fly("still", emulate=True, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_rig_that_raises_leaves_a_finished_log(tmp_path, monkeypatch):
    monkeypatch.setattr(SimulatedRig, "act", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        alight.fly("still", NO_IMAGES, out=tmp_path)
    assert "ZeroDivisionError" in alight.open_log(tmp_path).ending().reason


@pytest.mark.parametrize(
    ("typed", "options", "agreed"),
    [
        ("y\n", {}, True),
        ("\n", {}, False),
        ("yellow\n", {}, False),
        ("", {}, None),
        ("", {"yes": True}, True),
    ],
)
def test_a_real_vehicle_arms_only_when_told_to(typed, options, agreed, monkeypatch):
    def only_asks(mission, seed, *, confirm, **_):
        raise FlightError(str(confirm([])))

    monkeypatch.setattr("alight.runtime.live.open_live_rig", only_asks)
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    error, message = (InputError, "nothing was armed") if agreed is None else (FlightError, str(agreed))
    with pytest.raises(error, match=message):
        alight.fly("still", {"vehicle.kind": "px4"}, **options)


def test_a_killed_process_leaves_a_log_to_within_a_second(tmp_path):
    assert fly_in_a_process(tmp_path, "os.kill(os.getpid(), signal.SIGKILL)").returncode == -signal.SIGKILL
    *_, (last, _) = alight.open_log(tmp_path).ticks()
    assert 5 < last.time <= 6
    assert verify(tmp_path).first_difference is None


def test_a_full_disk_does_not_end_the_flight(tmp_path):
    fill = "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    result = fly_in_a_process(tmp_path, fill)
    summary = json.loads(result.stdout)
    assert (summary["outcome"], summary["report"]) == ("landed_on_pad", None)
    assert "the log stops early" in summary["warnings"][0]
    *_, (last, _) = alight.open_log(tmp_path).ticks()
    assert 5 < last.time <= 6
