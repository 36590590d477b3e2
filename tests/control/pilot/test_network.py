import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from alight.configs.settings import Settings
from alight.control.pilot.backpropagation import Samples, as_weights, loss_and_gradient, relative_error, train
from alight.control.pilot.guidance import NeuralGuidance
from alight.control.pilot.network import forward
from alight.messages import Capabilities

MATRICES = np.random.default_rng(0).normal(size=(2, 4, 4)).round(3)


def samples(law):
    errors = np.random.default_rng(1).normal(0, 0.4, (100, 4))
    return Samples(errors, law(errors), np.ones_like(errors))


def test_it_is_the_papers_equation_6_with_centred_sigmoids():
    errors = [0.3, -1.0, 0.2, 2.0]
    expected = 2 * expit(MATRICES[1] @ (2 * expit(MATRICES[0] @ errors) - 1)) - 1
    assert forward(as_weights(MATRICES), errors) == pytest.approx(expected)


def test_backpropagation_matches_finite_differences():
    lesson = samples(np.sin)
    lesson.counts[::3, 2] = 0
    differences = [
        (loss_and_gradient(MATRICES + nudge, lesson)[0] - loss_and_gradient(MATRICES - nudge, lesson)[0])
        / 2e-6
        for nudge in 1e-6 * np.eye(32).reshape(32, 2, 4, 4)
    ]
    assert loss_and_gradient(MATRICES, lesson)[1].ravel() == pytest.approx(differences, abs=1e-8)


def test_it_learns_a_pilots_law_but_not_the_pilots_drift_to_the_left_when_high():
    def law(errors):
        return np.clip(0.8 * errors, -0.4, 0.4)

    weights = train(samples(lambda e: law(e) + np.outer(e[:, 3], (0, 0.2, 0, 0))), np.random.default_rng(0))
    assert relative_error(weights, samples(law)) < 0.15
    assert forward(weights, (0, 0, 0, -1))[1] == pytest.approx(0, abs=1e-3)


@given(st.complex_numbers(min_magnitude=0.01, max_magnitude=1e3), st.floats(-30, -0.05), st.floats(0.1, 0.6))
def test_the_shipped_weights_steer_toward_the_pad_on_any_vehicle(offset, height_error, tilt_lag):
    guidance = NeuralGuidance(Settings(), Capabilities(tilt_lag=tilt_lag))
    closing, yaw_rate, _ = guidance.law(offset, 0.5, height_error)
    assert abs(np.angle(closing / offset)) < np.pi / 4
    assert yaw_rate > 0
    assert guidance.law(0j, 0.0, height_error)[2] < 0
    assert guidance.law(0j, 0.0, 0.0) == (0, 0, 0)
