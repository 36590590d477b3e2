import numpy as np
import pytest

from alight.perception.motion.kinematic_filter import KinematicFilter, Wander


def test_with_one_model_it_is_the_textbook_kalman_filter():
    dt, variance, wander = 0.05, 1e-4, Wander(0.01, 0.5)
    transition = np.array([[1, dt, dt**2 / 2], [0, 1, dt], [0, 0, 1]])
    jerk = [[dt**5 / 20, dt**4 / 8, dt**3 / 6], [dt**4 / 8, dt**3 / 3, dt**2 / 2], [dt**3 / 6, dt**2 / 2, dt]]
    drift = [[dt**3 / 3, dt**2 / 2, 0], [dt**2 / 2, dt, 0], [0, 0, 0]]
    noise = wander.acceleration * np.array(jerk) + wander.velocity * np.array(drift)
    state, covariance = np.zeros(3), np.diag([0.1, 1.0, 0.5]) ** 2
    ours = KinematicFilter(0.0, (0.1, 1.0, 0.5), fade_time=1e12)

    for measured in np.sin(np.arange(1, 40) * dt) + np.random.default_rng(0).normal(0, 0.01, 39):
        state, covariance = transition @ state, transition @ covariance @ transition.T + noise
        gain = covariance[:, 0] / (covariance[0, 0] + variance)
        state, covariance = state + gain * (measured - state[0]), covariance - np.outer(gain, covariance[0])
        ours.update(dt, float(measured), variance, wander, wander)

    assert (ours.position, ours.velocity, ours.acceleration) == pytest.approx(state)
    ahead = np.sqrt(np.diag(transition @ covariance @ transition.T))
    assert ours.sigmas(dt) == pytest.approx(ahead[:2])


def velocity_errors(calm, agile):
    """While cruising, and in the half second after a sudden 2 m/s²."""
    random, errors = np.random.default_rng(1), []
    tracker = KinematicFilter(0.0, (0.01, 1.0, 0.5), fade_time=1e12)
    for time in np.arange(1, 316) / 30:
        pushed = max(0.0, time - 10)
        tracker.update(1 / 30, float(pushed**2 + random.normal(0, 0.003)), 0.003**2, calm, agile)
        errors.append(tracker.velocity - 2 * pushed)
    return np.std(errors[60:300]), np.max(np.abs(errors[300:]))


def test_two_models_are_quieter_than_the_agile_one_and_quicker_than_the_calm_one():
    calm, agile = Wander(0.0, 0.005), Wander(0.0, 3.0)
    cruising, manoeuvring = velocity_errors(calm, agile)
    assert cruising < 0.7 * velocity_errors(agile, agile)[0]
    assert manoeuvring < 0.7 * velocity_errors(calm, calm)[1]
