import math

import numpy as np
import pytest

from alight.runtime.experiments.responses import overshoot, time_within

TIMES = np.arange(0, 20, 0.001)


def test_overshoot_of_a_second_order_system():
    damping, ringing = 0.3, math.sqrt(1 - 0.3**2)
    error = -np.exp(-damping * TIMES) * (
        np.cos(ringing * TIMES) + damping / ringing * np.sin(ringing * TIMES)
    )
    assert overshoot(error) == pytest.approx(math.exp(-math.pi * damping / ringing), abs=1e-4)


def test_entering_a_band_is_not_settling_in_it():
    assert time_within(np.exp(-TIMES), 0.05, 0.001, for_good=True) == pytest.approx(math.log(20), abs=0.002)
    assert time_within(np.cos(TIMES), 0.05, 0.001, for_good=False) == pytest.approx(
        math.acos(0.05), abs=0.002
    )
    assert time_within(np.cos(TIMES), 0.05, 0.001, for_good=True) == math.inf
