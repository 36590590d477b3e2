import pytest

from alight.runtime.experiments.claims import reproduce

NOT_REPRODUCED = ("The reflex alone hits", "At 1.5 m/s ICO stops")
TIMED = "A step of ICO costs"


@pytest.mark.slow
def test_the_claims_hold_or_fail_as_the_docs_say():
    claims = reproduce("braking").claims
    assert len(claims) == 13
    for claim in claims:
        assert claim.claim.startswith(TIMED) or claim.holds != claim.claim.startswith(NOT_REPRODUCED), claim
