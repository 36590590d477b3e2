import math

import numpy as np
import pytest

from alight.control.rbf.modulator import network_share
from alight.control.rbf.network import Learning, RbfNetwork


def trained(function, max_units=20):
    network = RbfNetwork(Learning(max_units, error_goal=0.01, weight_spread=3, bias_drift=0, noise=0.05), 0.0)
    for x in np.random.default_rng(0).uniform(-4, 4, 500).tolist():
        network.learn((x,), function(x), 0.1)
    return network


def test_it_learns_a_smooth_curve():
    network = trained(lambda x: math.sin(x / 1.5))
    assert max(abs(network((x,)) - math.sin(x / 1.5)) for x in np.linspace(-3.5, 3.5, 30)) < 0.1


def test_it_grows_only_while_it_is_wrong_and_never_past_its_bound():
    assert trained(lambda x: 0.0).centres == []
    assert len(trained(math.sin).centres) > 3
    assert len(trained(math.sin, max_units=3).centres) == 3


def test_learning_online_equals_ridge_regression():
    network = RbfNetwork(Learning(1, error_goal=0.0, weight_spread=2.0, bias_drift=0, noise=0.5), 0.0)
    xs = np.linspace(0, 3, 20)
    for x in xs.tolist():
        network.learn((x,), math.cos(x), 0.1)
    features = np.column_stack([np.ones(20), np.exp(-(xs**2) / 2)])
    expected = np.linalg.solve(features.T @ features + np.eye(2) * (0.5 / 2.0) ** 2, features.T @ np.cos(xs))
    assert [network.bias, *network.weights] == pytest.approx(expected)


def test_the_modulator_falls_from_one_to_zero_without_a_corner():
    assert [network_share(distance) for distance in (0, 1, 1.5, 2, 9)] == [1, 1, 0.5, 0, 0]
    assert network_share(1.001) == pytest.approx(1, abs=1e-5)
    assert network_share(1.999) == pytest.approx(0, abs=1e-5)
