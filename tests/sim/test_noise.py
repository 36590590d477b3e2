import math
from random import Random

import numpy as np
import pytest

from alight.configs.sim import TelemetrySettings, WindSettings
from alight.frames import GRAVITY, to_euler
from alight.sim.body import RigidBody
from alight.sim.sensors import Accelerometer, Sensors
from alight.sim.wind import Wind


def at_rest():
    return RigidBody(1.0, (1.0, 1.0, 1.0))


def correlation(samples, lag):
    return np.mean([np.corrcoef(axis[:-lag], axis[lag:])[0, 1] for axis in samples.T])


@pytest.mark.parametrize("dt", [0.02, 0.1, 0.5])
def test_gusts_have_the_benchmarks_strength_and_memory_at_any_step(dt):
    wind = Wind(WindSettings(speed=10), dt, Random(1))
    samples = np.array([wind.step() or wind.velocity for _ in range(round(1500 / dt))])
    assert np.linalg.norm(samples.mean(axis=0)) == pytest.approx(10, abs=0.25)
    assert samples.std(axis=0) == pytest.approx([2, 2, 1], rel=0.07)
    assert correlation(samples, round(1.5 / dt)) == pytest.approx(1 / math.e, abs=0.05)


def test_the_wind_comes_from_any_bearing_and_gusts_from_the_start():
    winds = [Wind(WindSettings(speed=10), 0.02, Random(seed)) for seed in range(1000)]
    assert np.linalg.norm(np.mean([wind.mean for wind in winds], axis=0)) < 0.7
    assert np.std([wind.velocity[2] for wind in winds]) == pytest.approx(1, rel=0.07)


@pytest.mark.parametrize("dt", [0.05, 0.2])
def test_position_drift_grows_as_the_integral_of_correlated_velocity_error(dt):
    sigma, tau, time = 0.05, 2.0, 6.0
    estimates = []
    for seed in range(300):
        sensors = Sensors(TelemetrySettings(), dt, Random(seed))
        for _ in range(round(time / dt)):
            sensors.step()
        estimates.append(sensors.estimate(at_rest()))
    expected = sigma * math.sqrt(2 * tau * (time - tau * (1 - math.exp(-time / tau))))
    assert np.std([each.position for each in estimates]) == pytest.approx(expected, rel=0.07)
    assert np.std([each.velocity for each in estimates]) == pytest.approx(sigma, rel=0.07)


def test_attitude_has_a_bias_for_each_flight_and_noise_in_each_sample():
    flights = []
    for seed in range(400):
        sensors = Sensors(TelemetrySettings(), 0.02, Random(seed))
        flights.append(
            [to_euler(sensors.step() or sensors.estimate(at_rest()).world_from_body) for _ in range(25)]
        )
    degrees = np.degrees(flights)
    assert degrees.mean(axis=1).std(axis=0) == pytest.approx([0.5, 0.5, 2], rel=0.1)
    assert np.sqrt(degrees.var(axis=1, ddof=1).mean(axis=0)) == pytest.approx([0.25, 0.25, 0], abs=0.01)


@pytest.mark.parametrize("dt", [0.02, 1 / 15])
def test_a_resting_accelerometer_reads_gravity_with_the_stated_noise(dt):
    accelerometer = Accelerometer(0.3, Random(1))
    readings = np.array([accelerometer.read(step * dt, at_rest()) for step in range(1, 2000)])
    assert readings.mean(axis=0) == pytest.approx([0, 0, GRAVITY], abs=0.03)
    assert readings.std(axis=0) == pytest.approx([0.3] * 3, rel=0.06)


def test_a_jolt_between_two_readings_shows_in_the_next():
    accelerometer, body = Accelerometer(0.0, Random(1)), at_rest()
    body.velocity = (0.0, 0.0, -0.5)
    accelerometer.read(1.0, body)
    body.velocity = (0.0, 0.0, 0.0)
    assert accelerometer.read(1.1, body)[2] == pytest.approx(GRAVITY + 5)
