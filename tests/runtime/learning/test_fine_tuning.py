import numpy as np
import pytest

from alight.configs.settings import Settings
from alight.control.pilot.network import forward
from alight.runtime.learning.fine_tuning import Plan, fine_tune, practice_mission, rescaled, search


def test_the_search_finds_a_minimum_under_noise_and_cases_of_very_different_difficulty():
    best, noise = np.array([0.8, -0.5, 0.3, 0.0]), np.random.default_rng(1)

    def costs(tries):
        return [50 * (case % 7) + np.sum((knobs - best) ** 2) + noise.normal(0, 0.3) for knobs, case in tries]

    assert search(costs, 10, 6, np.random.default_rng(0)) == pytest.approx(best, abs=0.15)


def test_a_slope_knob_scales_the_slope_and_a_reach_knob_leaves_it():
    weights, small = Settings().landing.weights, (1e-4, 1e-4, 1e-4, 1e-4)
    tuned = rescaled(weights, np.log([2.0, 1.5, 1.0, 0.7]))
    assert np.divide(forward(tuned, small), forward(weights, small)) == pytest.approx([2, 2, 1, 1], rel=0.02)


@pytest.mark.slow
def test_a_timid_network_learns_to_land_sooner():
    timid = rescaled(Settings().landing.weights, np.log([0.4, 1, 0.3, 1]))
    tuning = fine_tune(timid, [practice_mission("road")], Plan(cases=1, rounds=3, checks=3), 0, lambda: None)
    assert tuning.improved
    assert tuning.after.time_to_land_median_s < tuning.before.time_to_land_median_s


@pytest.mark.slow
def test_the_result_does_not_depend_on_the_number_of_processes():
    task = (Settings().landing.weights, [practice_mission("road")], Plan(1, 1, 1), 0, lambda: None)
    assert fine_tune(*task, jobs=1) == fine_tune(*task, jobs=2)


@pytest.mark.parametrize(("flights", "missions"), [(100, 1), (800, 10), (2400, 10), (5000, 3)])
def test_a_plan_spends_about_what_was_asked(flights, missions):
    assert Plan.of(flights, missions).flights == pytest.approx(flights, rel=0.15)
