import os

import pytest

from alight.configs.files import check_writable, write_file, write_yaml
from alight.configs.gains import Gains, StoredGains
from alight.configs.loading import load_stored
from alight.errors import InputError


def test_a_learned_file_reads_back_exactly(tmp_path):
    gains = Gains(velocity={"p": 1 / 3, "i": 1e-7})
    write_yaml(tmp_path / "new" / "gains.yaml", gains, comment="Two\nlines")
    assert load_stored(StoredGains, tmp_path / "new" / "gains.yaml") == gains


def test_a_file_is_replaced_only_when_asked(tmp_path):
    path = tmp_path / "weights.yaml"
    write_file(path, "old")
    with pytest.raises(InputError, match="already exists"):
        write_file(path, "new")
    assert path.read_text() == "old"
    write_file(path, "new", overwrite=True)
    assert path.read_text() == "new"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "weights.yaml"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_file(path, "new", overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_destination_that_cannot_be_made_is_refused_beforehand(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file is not a folder"):
        check_writable(tmp_path / "file" / "new" / "weights.yaml")
