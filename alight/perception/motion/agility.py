"""Platforms cruise most of the time and manoeuvre without warning.

So each filter runs a calm and an agile model side by side, and mixes them by how well each explains the
measurements (an interacting multiple model filter). This is the probability that the agile one holds.
"""

import math

from alight.frames import clip

CALM_FOR = 5.0
AGILE_FOR = 0.7
"""The mean seconds that a platform stays in each model."""
USUAL_AGILITY = AGILE_FOR / (AGILE_FOR + CALM_FOR)
MOST_EVIDENCE = 10.0


def switched(agility: float, dt: float) -> tuple[float, float, float]:
    """The agility `dt` later, and the shares of the calm and of the agile model that came from the other."""
    wakes = (1 - agility) * -math.expm1(-dt / CALM_FOR)
    settles = agility * -math.expm1(-dt / AGILE_FOR)
    agility += wakes - settles
    return agility, min(1.0, settles / (1 - agility)), min(1.0, wakes / agility)


def weighed(agility: float, calm_log_likelihood: float, agile_log_likelihood: float) -> float:
    evidence = clip(calm_log_likelihood - agile_log_likelihood, -MOST_EVIDENCE, MOST_EVIDENCE)
    return agility / (agility + (1 - agility) * math.exp(evidence))
