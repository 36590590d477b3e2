"""Hands control from the network back to the PID as the state leaves the trusted region."""

from alight.frames import clip


def network_share(distance: float) -> float:
    """γ: one within a `distance` of 1, zero beyond 2, and a step with no corners between."""
    beyond = clip(distance - 1.0, 0.0, 1.0)
    return 1.0 - beyond * beyond * (3.0 - 2.0 * beyond)
