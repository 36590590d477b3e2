"""Improves the landing network by flying it.

Landings are noisy and dear, so the search is narrow and wastes none. It scales the network's inputs and
outputs, horizontally and vertically. All candidates of a round fly the same seeds, a quadratic is fitted to
every flight so far, and the next round is drawn about its minimum.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import solve
from scipy.optimize import minimize

from alight.configs.loading import load_mission
from alight.configs.mission import Mission
from alight.configs.pilot import PilotWeights
from alight.control.pilot.backpropagation import Array, as_matrices, as_weights
from alight.errors import FlightError, InputError
from alight.runtime.campaign.summary import Summary, summarise
from alight.runtime.campaign.trial import Row, Trial
from alight.runtime.campaign.workers import batches_in_order
from alight.sim.airframe import is_simulated

KNOBS = 4
CANDIDATES = 8
USUAL_ROUNDS = 8
FIRST_SPREAD = 0.45
LAST_SPREAD = 0.25
STRIDE_IN_SPREADS = 1.2
MEMORY = 0.85
"""The weight of a round's flights, against those of the round after it."""
RIDGE = 0.02
STEP_PRICE = 0.2
"""Without it, noise in the fitted curvature would send every step to the edge of its stride."""
STRAYING_PRICE = 0.005
"""Keeps a knob that makes no difference from wandering."""
MISS_UNIT = 0.03
TIME_UNIT = 4.0
FAILURE_COSTS = {"safe": 4.0, "crash": 6.0, "error": math.inf}
CHECK_SHARE = 0.15
FIRST_SEED = 1_000_000
"""Far from the seeds that people try first, so that what they measure was not trained on."""

Costs = Callable[[Sequence[tuple[Array, int]]], Sequence[float]]
"""Of each pair of knobs and case in a round."""


@dataclass(frozen=True, slots=True)
class FineTuning:
    weights: PilotWeights
    """The better of the two, on seeds that the search never flew."""
    before: Summary
    after: Summary
    improved: bool


@dataclass(frozen=True, slots=True)
class Plan:
    cases: int
    """Pairs of mission and seed in a round."""
    rounds: int
    checks: int

    @classmethod
    def of(cls, flights: int, missions: int) -> "Plan":
        """About `flights` in all, but at least one round and one check of each mission."""
        checks = missions * max(1, round(CHECK_SHARE * flights / 2 / missions))
        searched = (flights - 2 * checks) / CANDIDATES
        cases = missions * max(1, round(searched / USUAL_ROUNDS / missions))
        return cls(cases, max(1, round(searched / cases)), checks)

    @property
    def flights(self) -> int:
        return self.cases * self.rounds * CANDIDATES + 2 * self.checks


def practice_mission(name: str) -> Mission:
    mission = load_mission(name, {"sim.render": False})
    if not is_simulated(mission.vehicle.kind) or mission.script or not mission.landing.enabled:
        raise InputError(f"{name}: fine-tuning needs a mission in which a simulated vehicle lands on a pad")
    return mission


def landing_cost(row: Row) -> float:
    if row.verdict != "success" or row.miss_m is None or row.time_to_land_s is None:
        return FAILURE_COSTS[row.verdict]
    return math.log1p(row.miss_m / MISS_UNIT) + math.log1p(row.time_to_land_s / TIME_UNIT)


def rescaled(weights: PilotWeights, knobs: Array) -> PilotWeights:
    """The knobs are logarithms of the slope at zero and the top speed, horizontally and then vertically."""
    slope, reach = np.exp([(knobs[0], knobs[0], 0.0, knobs[2]), (knobs[1], knobs[1], 0.0, knobs[3])])
    hidden, output = as_matrices(weights)
    return as_weights(np.array([hidden * slope / reach, output * reach[:, None]]))


def search(costs: Costs, cases: int, rounds: int, rng: np.random.Generator) -> Array:
    """Minimises the mean cost over cases. Each round meets `cases` new ones."""
    centre = np.zeros(KNOBS)
    normal, moment = RIDGE * np.eye(len(_terms(centre))), np.zeros(len(_terms(centre)))
    for number, spread in enumerate(np.geomspace(FIRST_SPREAD, LAST_SPREAD, rounds)):
        steps = spread * rng.standard_normal((cases, CANDIDATES // 2, KNOBS))
        candidates = centre + np.hstack([steps, -steps])
        terms = np.apply_along_axis(_terms, -1, candidates)
        terms -= terms.mean(axis=1, keepdims=True)  # How hard a case is for all alike then drops out.
        terms = terms.reshape(-1, len(moment))
        tries = [(knobs, case) for case, some in enumerate(candidates, number * cases) for knobs in some]
        normal = MEMORY * normal + RIDGE * np.eye(len(moment)) + terms.T @ terms
        moment = MEMORY * moment + terms.T @ costs(tries)
        centre = _lowest_point(solve(normal, moment), centre, STRIDE_IN_SPREADS * spread)
    return centre


def fine_tune(
    weights: PilotWeights,
    missions: Sequence[Mission],
    plan: Plan,
    seed: int,
    on_flight: Callable[[], object],
    jobs: int = 1,
) -> FineTuning:
    """The result does not depend on `jobs`."""

    def trial(candidate: PilotWeights, case: int) -> Trial:
        mission = missions[case % len(missions)]
        landing = mission.landing.model_copy(update={"controller": "neural", "weights": candidate})
        return Trial(mission.name, mission.model_copy(update={"landing": landing}), FIRST_SEED + seed + case)

    def fly(trials: Iterable[Trial]) -> Iterator[Row]:
        for row in fly_batch(trials):
            if row.verdict == "error":
                raise FlightError(f"{row.case} could not be flown: {row.reason}")
            on_flight()
            yield row

    def costs(tries: Sequence[tuple[Array, int]]) -> list[float]:
        return list(map(landing_cost, fly(trial(rescaled(weights, knobs), case) for knobs, case in tries)))

    searched = plan.cases * plan.rounds
    unseen = range(searched, searched + plan.checks)
    with batches_in_order(jobs) as fly_batch:
        tuned = rescaled(weights, search(costs, plan.cases, plan.rounds, np.random.default_rng(seed)))
        before, after = (list(fly(trial(each, case) for case in unseen)) for each in (weights, tuned))
    improved = sum(map(landing_cost, after)) < sum(map(landing_cost, before))
    return FineTuning(
        tuned if improved else weights,
        summarise("imitated", {}, before),
        summarise("fine-tuned", {}, after),
        improved,
    )


def _terms(knobs: Array) -> Array:
    return np.array([*knobs, *(a * b for a, b in combinations_with_replacement(knobs, 2))])


def _lowest_point(surface: Array, centre: Array, stride: float) -> Array:
    def height(knobs: Array) -> float:
        step = knobs - centre
        return float(surface @ _terms(knobs) + STEP_PRICE * step @ step + STRAYING_PRICE * knobs @ knobs)

    return minimize(height, centre, bounds=[(middle - stride, middle + stride) for middle in centre]).x
