import math

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.signal import lfilter

from alight.configs.gains import PidGains
from alight.configs.settings import Settings
from alight.control.rmlp.margin import tune_with_margin
from alight.control.rmlp.model import identify
from alight.control.rmlp.velocity import Bench, ziegler_nichols
from alight.errors import FlightError
from alight.messages import Capabilities

DT, DELAY, LAG = 0.02, 0.1, 0.2


def recording(noise):
    rng = np.random.default_rng(0)
    u = np.repeat(rng.uniform(-3, 3, 75), 8)
    keep = math.exp(-DT / LAG)
    return u, rng.normal(lfilter([0] * round(DELAY / DT) + [1 - keep], [1, -keep], u), noise)


@pytest.fixture(scope="module")
def model():
    return identify([recording(0.02)], DT, 0.14)


def test_it_finds_a_known_delay_and_lag(model):
    assert model.fit_error < 0.08
    assert model.lag() == pytest.approx(DELAY + LAG, abs=2 * DT)


def test_extra_delay_only_shifts_the_response(model):
    prompt, late = (
        [plant(np.ones(1))[0] for _ in range(20)] for plant in (model.plant(), model.plant(1, 3 * DT))
    )
    assert late[3:] == pytest.approx(prompt[:-3], abs=1e-4)


def test_a_response_drowned_in_noise_is_refused():
    with pytest.raises(FlightError, match="too poor"):
        identify([recording(1.0)], DT, 0.14)


def test_ziegler_nichols_matches_the_closed_form(model):
    delay = DELAY - DT / 2  # Each sample of the recording is the response at the end of its step.
    crossover = brentq(lambda w: w * delay + math.atan(w * LAG) - math.pi / 2, 1, 50)
    gains = ziegler_nichols(Bench(model, Settings(), Capabilities(), 0.0, DELAY + LAG))
    assert gains.p == pytest.approx(0.6 * crossover * math.hypot(1, crossover * LAG), rel=0.1)
    assert gains.p / gains.i == pytest.approx(math.pi / crossover, rel=0.1)


def test_gains_that_ring_at_a_longer_delay_are_tuned_again_and_at_last_refused():
    def cost(gains, extra_delay):
        return 100.0 if gains.p * extra_delay > 1.5 else 1.0

    assert tune_with_margin(lambda delay: PidGains(p=1 / delay), cost, 1.0).gains.p == pytest.approx(1 / 0.35)
    with pytest.raises(FlightError, match="500 ms more delay"):
        tune_with_margin(lambda delay: PidGains(p=9), cost, 1.0)
