import math
from dataclasses import replace

import pytest

from alight.errors import InputError
from alight.records.log.reader import open_log
from alight.records.log.writer import LogWriter
from alight.runtime.verify import verify
from tests.records.flights import record


@pytest.fixture(scope="module")
def flown(tmp_path_factory):
    path = tmp_path_factory.mktemp("verify") / "flight.mcap"
    ticks = record(path)
    return open_log(path).start, path, ticks


def rewritten(path, start, numbered_ticks):
    writer = LogWriter(path, start)
    for number, tick in numbered_ticks:
        writer.write_tick(number, *tick)
    writer.finish(None)
    writer.close()
    return path


def test_every_command_is_reproduced(flown):
    _, path, ticks = flown
    result = verify(path)
    assert (result.ticks, result.first_difference) == (len(ticks), None)


def test_one_bit_of_one_command_is_noticed(flown, tmp_path):
    start, _, ticks = flown
    observation, decision, truth = ticks[100]
    command = replace(decision.command, climb_rate=math.nextafter(decision.command.climb_rate, 99))
    changed = [*ticks[:100], (observation, replace(decision, command=command), truth)]
    result = verify(rewritten(tmp_path / "changed.mcap", start, enumerate(changed)))
    assert result.ticks == 100
    assert result.first_difference.startswith("at 2.02 s, the logged command")


def test_a_gap_or_an_empty_log_does_not_pass(flown, tmp_path):
    start, _, ticks = flown
    gap = rewritten(tmp_path / "gap.mcap", start, [(0, ticks[0]), (2, ticks[2])])
    assert "lacks tick 1" in verify(gap).first_difference
    assert "no tick" in verify(rewritten(tmp_path / "empty.mcap", start, [])).first_difference


def test_a_log_cannot_make_it_import_code(flown, tmp_path, monkeypatch):
    start, _, ticks = flown
    (tmp_path / "named_by_a_log.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    control = start.settings["control"] | {"observer": "named_by_a_log:Observer"}
    start = replace(start, settings=start.settings | {"control": control})
    path = rewritten(tmp_path / "plugin.mcap", start, enumerate(ticks[:2]))
    with pytest.raises(InputError, match=r"control\.observer.*--allow-plugins"):
        verify(path)
    with pytest.raises(SystemExit, match="imported"):
        verify(path, allow_plugins=True)
