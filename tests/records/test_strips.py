import re

import numpy as np

from alight.records.strips import BOTTOM, TOP, Strip


def test_an_hour_keeps_its_one_spike_and_its_gap_in_a_small_picture():
    values = np.zeros(108_000)
    values[50_001], values[70_000:71_000] = 10.0, np.nan
    svg = Strip("<b>", np.arange(108_000) / 30, values).svg()
    line = re.findall(r'd="([^"]+)"', svg)[-1]
    assert (line.count(f" {TOP}.0V{BOTTOM}.0"), line.count("M")) == (1, 2)
    assert len(svg) < 30_000 and "<b>" not in svg
