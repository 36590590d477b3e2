import numpy as np
import pytest

from alight.control.rmlp.emulator import Emulator, Shape
from alight.control.rmlp.training import MAX_RATE, adapt_online, next_rate


@pytest.mark.parametrize("shape", [Shape(1, 2, 3), Shape(4, 3, 2, linear_output=True)])
def test_the_recurrent_gradient_matches_finite_differences(shape):
    rng = np.random.default_rng(0)
    weights = 8 * Emulator.untrained(shape, rng).weights
    u = rng.uniform(-1, 1, 25)
    differences = [
        (Emulator(shape, weights + nudge).free_run(u) - Emulator(shape, weights - nudge).free_run(u)) / 2e-6
        for nudge in 1e-6 * np.eye(len(weights))
    ]
    np.testing.assert_allclose(
        Emulator(shape, weights).sensitivities(u), np.transpose(differences), atol=1e-7
    )


def test_it_follows_its_equations():
    emulator = Emulator(Shape(1, 1, 1), np.array([0.1, 2.0, -0.2, 0.5, 0.7]))
    first = np.tanh(0.1 + 2 * np.tanh(-0.2 + 0.5 * 1.0))
    second = np.tanh(0.1 + 2 * np.tanh(-0.2 + 0.5 * -1.0 + 0.7 * first))
    assert emulator.free_run(np.array([1.0, -1.0])) == pytest.approx([first, second])


def test_the_rate_falls_only_when_the_error_grows_past_the_papers_tolerance():
    assert next_rate(0.1, -1.03, 1.0) == pytest.approx(0.0685)
    assert next_rate(0.1, 1.02, 1.0) > 0.1
    assert next_rate(MAX_RATE, 0.5, 1.0) == MAX_RATE


def test_online_errors_are_from_before_each_sample_is_learned():
    start = Emulator.untrained(Shape(1, 2, 3), np.random.default_rng(0))
    u, target = np.ones(60), np.full(60, 0.5)
    _, errors = adapt_online(start, (u, target), 3)
    assert errors[0] == pytest.approx(start.free_run(u)[0] - 0.5)
    assert abs(errors[-1]) < 1e-3
