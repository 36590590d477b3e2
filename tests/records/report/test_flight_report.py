import html
import math
import re
from dataclasses import replace

import pytest

from alight.configs.loading import load_mission
from alight.messages import Capabilities
from alight.records.log.reader import open_log
from alight.records.log.writer import LogWriter
from alight.records.report.flight_report import write_report
from alight.records.report.history import History
from alight.runtime.flight_records import start_of
from alight.runtime.simulated import SimulatedRig
from tests.records.flights import record

CHARTS = ("From above", "From the side", "Height above the pad", "Horizontal miss", "Touchdown on the pad")


class WithoutTruth(SimulatedRig):
    def truth(self):
        return None

    def close(self):
        return None


class Garbled(WithoutTruth):
    def observe(self):
        observation = super().observe()
        if observation.time < 3:
            return observation
        garbled = (replace(sample, position=(math.nan, math.inf, 1e300)) for sample in observation.telemetry)
        return replace(observation, telemetry=tuple(garbled))


@pytest.fixture(scope="module")
def landed(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "flight.mcap"
    return path, record(path, {"name": "<b>mine</b>"})


def report_of(path):
    write_report(open_log(path), path.with_suffix(".html"))
    return path.with_suffix(".html").read_text(encoding="utf-8")


def test_it_shows_the_verdict_the_charts_and_every_reason_and_needs_nothing_else(landed):
    path, ticks = landed
    page = report_of(path)
    assert "Landed on the pad" in page
    assert f"{100 * open_log(path).ending().score.miss_m:.1f} cm" in page
    assert all(f">{title}</text>" in page for title in CHARTS)
    assert all(
        decision.transition.reason in html.unescape(page) for _, decision, _ in ticks if decision.transition
    )
    assert "<b>" not in page
    assert not re.findall(r'(?:src|href)="(?!data:|#)', page)


def test_the_estimated_touchdown_is_near_the_true_one(landed):
    history = History(open_log(landed[0]))
    assert math.dist(history.estimated_touchdown, history.finish.score.touchdown_m) < 0.04


def test_a_flight_without_truth_is_shown_as_estimated(tmp_path):
    record(tmp_path / "flight.mcap", rig_class=WithoutTruth)
    page = report_of(tmp_path / "flight.mcap")
    assert "Miss, estimated" in page
    assert all(f">{title}</text>" in page for title in CHARTS)


def test_garbled_telemetry_still_gets_a_report(tmp_path):
    record(tmp_path / "flight.mcap", rig_class=Garbled)
    assert "link_lost" in report_of(tmp_path / "flight.mcap")


def test_a_truncated_log_says_so_and_claims_no_landing(landed, tmp_path):
    content = landed[0].read_bytes()
    (tmp_path / "half.mcap").write_bytes(content[: len(content) // 2])
    LogWriter(tmp_path / "bare.mcap", start_of(load_mission("still"), Capabilities(), 0, "real")).close()
    half, bare = report_of(tmp_path / "half.mcap"), report_of(tmp_path / "bare.mcap")
    assert "From above" in half
    for page in (half, bare):
        assert "Log cut off" in page
        assert "Landed on the pad" not in page


def test_the_map_reaches_out_to_an_obstacle(tmp_path):
    pole = {"kind": "pole", "position": [0, 1000], "height": 5}
    record(tmp_path / "flight.mcap", {"sim.obstacles": [pole]})
    assert ">1000</text>" in report_of(tmp_path / "flight.mcap")
