import pytest

import alight

pytest.importorskip("rotorpy")
pytestmark = pytest.mark.slow


def test_default_settings_land_rotorpys_hummingbird(tmp_path):
    overrides = {"vehicle.kind": "examples.rotorpy_hummingbird:Hummingbird", "sim.render": False}
    flown = alight.campaign(
        ["rover", "road", "erratic"], 1, overrides=overrides, jobs=1, out=tmp_path, report=False
    )
    assert [row.verdict for result in flown.results for row in result.rows] == ["success"] * 3
