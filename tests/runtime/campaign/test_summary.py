import math

import numpy as np
import pytest
from scipy import stats

from alight.runtime.campaign.summary import median_interval, share_interval, summarise
from alight.runtime.campaign.trial import Row


@pytest.mark.parametrize(("count", "total"), [(0, 1), (0, 20), (7, 20), (99, 100), (100, 100), (1188, 1200)])
def test_the_success_interval_is_scipys_wilson_interval(count, total):
    assert share_interval(count, total) == pytest.approx(
        stats.binomtest(count, total).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize("total", [6, 7, 20, 100, 5001])
def test_the_median_interval_is_scipys(total):
    ordered = sorted(np.random.default_rng(total).lognormal(size=total))
    assert median_interval(ordered) == tuple(stats.quantile_test(ordered).confidence_interval())


def test_five_values_do_not_bound_a_median():
    assert median_interval([1, 2, 3, 4, 5]) == (0, math.inf)


def test_a_flight_that_is_no_success_counts_as_infinite_however_near_it_came():
    rows = [Row("", n, "success", "", miss_m=n / 100, time_to_land_s=n, flight_s=10) for n in (1, 2, 3)]
    rows += [Row("", 4, "crash", "", miss_m=0.001, time_to_land_s=0.5, flight_s=5), Row("", 5, "error", "")]
    summary = summarise("m", {}, rows)
    assert (summary.runs, summary.successes, summary.crashes, summary.errors) == (5, 3, 1, 1)
    assert (summary.miss_median_m, summary.miss_p95_m, summary.time_to_land_median_s) == (0.03, math.inf, 3)
    assert summary.flight_s == 35
