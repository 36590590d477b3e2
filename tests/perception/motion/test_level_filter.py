"""A vehicle hovers in gusts over a still pad, while its reported velocity drifts and its video is late."""

from copy import copy
from dataclasses import replace

import numpy as np
import pytest

from alight.control.air_force import AirReading
from alight.frames import direction
from alight.perception.motion.level_filter import ACCELERATION, PUSH, VELOCITY, LevelFilter

DT, LATE_TICKS, TICKS = 0.02, 12, 1500
DRIFT, GUSTINESS, SIGHTING_NOISE = 0.0025, 0.02, 0.002


def errors(believe=lambda reading: reading):
    """The RMS errors in the present velocity and push. Odometry has the pad move as the velocity drifts."""
    random = np.random.default_rng(0)

    def noise(sigma):
        return random.normal(0, sigma, TICKS) + 1j * random.normal(0, sigma, TICKS)

    drift_steps, push = noise((DRIFT * DT) ** 0.5), np.cumsum(noise((GUSTINESS * DT) ** 0.5))
    drift, unexplained = np.cumsum(drift_steps), push + drift_steps / DT
    seen = np.cumsum(drift - drift_steps / 2) * DT + noise(SIGHTING_NOISE)
    level, readings, found = LevelFilter(DT, seen[0], SIGHTING_NOISE, 0j), [], []
    for tick in range(TICKS):
        felt = complex(unexplained[tick])
        readings.append(
            believe(AirReading(tick * DT, (tick + 1) * DT, 0j, felt, 1.0, felt, DRIFT, GUSTINESS))
        )
        if (captured := tick - LATE_TICKS) > 0:
            level.update((captured + 1) * DT, complex(seen[captured]), SIGHTING_NOISE**2, readings, 0.0)
            present = copy(level)
            present.follow(readings, np.inf, 0.0)
            found.append((present.state[VELOCITY] - drift[tick], present.state[PUSH] - push[tick]))
    return np.sqrt(np.mean(np.abs(found[200:]) ** 2, axis=0) / 2)


def test_it_knows_the_drift_better_than_even_noiseless_video_could():
    unseen_drift = (DRIFT * LATE_TICKS * DT) ** 0.5
    assert errors(lambda reading: replace(reading, drift_share=0.0))[0] > unseen_drift
    assert errors()[0] < unseen_drift


def test_it_knows_the_push_better_than_the_best_filter_of_telemetry_alone():
    assert errors()[1] < (DRIFT * GUSTINESS) ** 0.25


def test_given_the_rate_of_turn_it_follows_a_circle_without_lag():
    radius, rate = 10.0, 0.42
    level = LevelFilter(0.0, complex(radius), 0.002, 0j)
    for time in np.arange(1, 91) / 30:
        level.update(time, radius * direction(rate * time), 0.002**2, [], rate)
    assert level.state[VELOCITY] == pytest.approx(1j * rate * radius * direction(rate * 3), abs=0.002)
    assert abs(level.state[ACCELERATION]) < 0.005
