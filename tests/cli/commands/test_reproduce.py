import json

import pytest
from typer.testing import CliRunner

from alight.cli.app import build_app


def reproduce(*words):
    return CliRunner().invoke(build_app(), ["reproduce", *map(str, words)])


@pytest.mark.parametrize(
    ("paper", "verdicts"),
    [
        ("rbf", [False, True, True, True, True, False]),
        pytest.param("rmlp", [True, True, False, False, True, True, True], marks=pytest.mark.slow),
        pytest.param("landing", [True, True, True], marks=pytest.mark.slow),
    ],
)
def test_the_verdicts_are_those_in_the_docs(paper, verdicts, tmp_path):
    result = reproduce(paper, "--json", "--out", tmp_path)
    claims = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert [claim["holds"] for claim in claims] == verdicts
    assert all(list(claim) == ["paper", "claim", "published", "measured", "holds"] for claim in claims)
    page = (tmp_path / "report.html").read_text()
    assert f"{sum(verdicts)} of {len(verdicts)} claims hold" in page and "<svg" in page


def test_an_unknown_paper_is_refused_before_anything_is_written(tmp_path):
    result = reproduce("rbf", "rfb", "--out", tmp_path / "out")
    assert result.exit_code == 2 and "'rfb' is not one of" in result.stderr
    assert not (tmp_path / "out").exists()
