import csv
import math
from pathlib import Path

import pytest

from alight.messages import Score
from alight.records.tables import json_line, write_csv


def test_json_has_null_for_what_is_not_finite():
    assert json_line({"a": (math.nan, 1.5), "b": Path("x")}) == '{"a": [null, 1.5], "b": "x"}'
    assert '"miss_m": null' in json_line(Score("safe", "", miss_m=math.inf))


def test_text_is_no_formula_and_numbers_stay_numbers(tmp_path):
    write_csv(tmp_path / "t.csv", ["=a", "b"], [["=1+1", -1.5], [" @x", math.inf], [Path("-p"), 'a,"b"\nc']])
    with (tmp_path / "t.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [["'=a", "b"], ["'=1+1", "-1.5"], ["' @x", ""], ["'-p", 'a,"b"\nc']]
    with pytest.raises(FileExistsError):
        write_csv(tmp_path / "t.csv", [], [])
