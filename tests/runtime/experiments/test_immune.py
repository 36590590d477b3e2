import pytest

from alight.runtime.experiments.claims import reproduce
from alight.runtime.experiments.immune.bench import NOMINAL, PATHS, to_angle_rates, to_spin

STEP = 1e-6
NOT_REPRODUCED = ("Control energy", "Tracking error ∫‖e‖ is below", "Backpropagation needs")


def test_the_claims_hold_or_fail_as_the_docs_say():
    claims = reproduce("immune").claims
    assert len(claims) == 12
    for claim in claims:
        assert claim.holds != claim.claim.startswith(NOT_REPRODUCED), claim


@pytest.mark.parametrize("path", PATHS.values(), ids=PATHS)
def test_a_paths_rates_are_its_derivatives(path):
    before, now, after = (path.at(0.37 + shift) for shift in (-STEP, 0, STEP))
    for order in (0, 1):
        assert (after[order] - before[order]) / (2 * STEP) == pytest.approx(now[order + 1], rel=1e-6)


def test_the_rewritten_dynamics_agree_with_the_papers_first_form():
    angles, rates = 0.6 + 0.4j, 2.0 - 3.0j
    spin = to_spin(angles, rates)
    spin_rate = NOMINAL.shoulder.spring_moment(angles) - 10 * complex(0.1 * spin.real, 0.06 * spin.imag)
    later = to_angle_rates(angles + STEP * rates, spin + STEP * spin_rate)
    assert (later - rates) / STEP == pytest.approx(NOMINAL.unforced(angles, rates, 10.0), rel=1e-4)
