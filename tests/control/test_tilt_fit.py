from random import Random

import numpy as np
import pytest
from scipy import signal

from alight.control.tilt_fit import TiltFit
from alight.messages import Capabilities

DT = 0.02


def fitted(delay, lag, size=2.0, trim=0.0):
    """After 8 s of steps of that size, answered by a plant that SciPy simulates."""
    random, times = Random(0), np.arange(400) * DT
    asked = np.repeat([random.uniform(-size, size) for _ in range(20)], 20)
    response = signal.lsim(([1], [lag, 1]), asked, times, interp=False)[1]
    fit = TiltFit(Capabilities(command_delay=0.03, tilt_lag=0.15))
    for time, command, tilt in zip(times, asked, np.interp(times - delay, times, response), strict=True):
        fit.compare(time, complex(tilt + trim + random.gauss(0, 0.04), random.gauss(0, 0.04)))
        fit.record(time, complex(command), DT)
    return fit


@pytest.mark.parametrize(("delay", "lag"), [(0.09, 0.09), (0.06, 0.05), (0.1, 0.2), (0.2, 0.08)])
def test_it_finds_the_delay_and_the_lag_whatever_the_trim(delay, lag):
    fit = fitted(delay, lag, trim=0.7)
    assert fit.delay == pytest.approx(delay, abs=0.015)
    assert fit.lag == pytest.approx(lag, rel=0.15)


def test_in_steady_flight_it_keeps_what_was_declared():
    fit = fitted(0.2, 0.2, size=0.0)
    assert fit.delay + fit.lag == pytest.approx(0.03 + 0.15, abs=0.005)
