from pathlib import Path

import pytest

from alight.errors import InputError
from alight.records.folders import fresh_folder


def test_each_run_gets_its_own_folder_under_runs_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = {fresh_folder(None, "../../a b" * 100, ["log"]) for _ in range(3)}
    assert len(folders) == 3
    assert {folder.parent for folder in folders} == {Path("runs")}


def test_a_named_folder_is_used_until_it_holds_results(tmp_path):
    assert fresh_folder(tmp_path, "rover", ["log"]) == tmp_path
    (tmp_path / "log").touch()
    assert fresh_folder(tmp_path, "rover", ["log"]).parent == tmp_path
    with pytest.raises(InputError, match="it is a file"):
        fresh_folder(tmp_path / "log", "rover", ["log"])
