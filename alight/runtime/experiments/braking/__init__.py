"""The braking paper's experiments, on the simulated quadrotor."""

from collections.abc import Iterable, Iterator

from alight.runtime.experiments.braking import solid
from alight.runtime.experiments.braking.solid import Run
from alight.runtime.experiments.braking.virtual import SPEEDS, TAIL_WIND, Laboratory, Results
from alight.runtime.experiments.claims import Claim, Plot, Reproduction

REFLEX_RANGE = 0.5
PUBLISHED_WEIGHTS, NEAR = (1.03, 1.07), 0.1
ONCOMING_SPEEDS = (0.25, 0.5)


def run() -> Reproduction:
    laboratory = Laboratory()
    results = laboratory.run()
    corner, row = solid.two_directions(laboratory.mission), solid.three_in_a_row(laboratory.mission)
    oncoming = {speed: solid.oncoming(laboratory.mission, speed) for speed in ONCOMING_SPEEDS}
    return Reproduction(
        "Proactive braking",
        "Neural Control and Online Learning for Speed Adaptation of Unmanned Aerial Vehicles",
        "The simulated quadrotor flies at a virtual obstacle in still air, with the paper's ranges of 3 and "
        "0.5 m and weights that start at zero. It then meets solid obstacles with the weights that it has "
        "learned, through simulated range finders and their faults. Each figure is from one run.",
        (*_learning_claims(results), *_comparison_claims(results), *_solid_claims(corner, oncoming, row)),
        (*_virtual_plots(results), *_solid_plots(corner, oncoming, row)),
    )


def _listed(values: Iterable[float], form: str = ".2f") -> str:
    return ", ".join(format(value, form) for value in values)


def _learning_claims(results: Results) -> Iterator[Claim]:
    level = results.lessons["level"]
    yield Claim(
        f"At {_listed(SPEEDS, 'g')} m/s the weight settles within 4 trials",
        "3 to 4 trials",
        f"{_listed((lesson.late_stops for lesson in level), 'd')} trials",
        all(lesson.converged and lesson.late_stops <= 4 for lesson in level),
    )
    weights = [lesson.weights[-1] for lesson in level]
    yield Claim(
        f"Those weights are within {NEAR:g} of the paper's",
        "1.03 to 1.07",
        _listed(weights),
        all(PUBLISHED_WEIGHTS[0] - NEAR <= weight <= PUBLISHED_WEIGHTS[1] + NEAR for weight in weights),
    )
    between = results.between.values()
    yield Claim(
        "Interpolated weights stop it short of the reflex range at 0.75 and 1.25 m/s",
        "weights 1.03, 1.07",
        "; ".join(f"weight {weight:.2f}, closest {trial.closest:.2f} m" for weight, trial in between),
        all(trial.closest > REFLEX_RANGE for _, trial in between),
    )
    trials = [lesson.late_stops for lesson in results.by_rate.values()]
    yield Claim(
        "A higher learning rate, from 0.1 to 0.5, never takes more trials",
        "3 trials at 0.3",
        f"{_listed(trials, 'd')} trials",
        trials == sorted(trials, reverse=True)
        and all(lesson.converged for lesson in results.by_rate.values()),
    )
    vertical = [*results.lessons["up"], *results.lessons["down"]]
    yield Claim(
        "Up and down at 1 m/s, each learns a weight of its own within 4 trials",
        "separate weights",
        "; ".join(f"{one.way} {one.weights[-1]:.2f} in {one.late_stops} trials" for one in vertical),
        all(lesson.converged and lesson.late_stops <= 4 for lesson in vertical),
    )


def _comparison_claims(results: Results) -> Iterator[Claim]:
    closest = {name: [trial.closest for trial in trials] for name, trials in results.compared.items()}
    yield Claim(
        "ICO and MPC stop short of the reflex range at every speed, and the reflex alone at none",
        "the same",
        "; ".join(f"{name} {_listed(gaps)} m" for name, gaps in closest.items()),
        min(*closest["ico"], *closest["mpc"]) > REFLEX_RANGE > max(closest["reflex"]),
    )
    yield Claim(
        "The reflex alone hits the obstacle at 1 m/s",
        "hits above 0.6 m/s",
        f"closest {closest['reflex'][1]:.2f} m",
        closest["reflex"][1] <= 0,
    )
    yield Claim(
        "At 1.5 m/s ICO stops at least 5 cm further from the obstacle than MPC",
        "MPC stops close to the reflex range",
        f"ico {closest['ico'][-1]:.2f} m, mpc {closest['mpc'][-1]:.2f} m",
        closest["ico"][-1] > closest["mpc"][-1] + 0.05,
    )
    costs = results.step_costs
    yield Claim(
        "A step of ICO costs under a tenth of one of MPC",
        "less effort",
        ", ".join(f"{name} {cost * 1e6:.0f} µs" for name, cost in costs.items()),
        costs["ico"] < costs["mpc"] / 10,
    )
    yield Claim(
        f"In a {TAIL_WIND:g} m/s tail wind ICO still stops short of the reflex range",
        "stops, with a fan behind it",
        ", ".join(f"{name} {trial.closest:.2f} m" for name, trial in results.in_wind.items()),
        results.in_wind["ico"].closest > REFLEX_RANGE,
    )


def _solid_claims(corner: Run, oncoming: dict[float, Run], row: Run) -> Iterator[Claim]:
    east, north, _ = corner.places[-1]
    yield Claim(
        "With two beams it stops within 1.5 m of a wall ahead, then of one to the left, touching neither",
        "5 of 5",
        f"closest {corner.clearance:.2f} m",
        corner.clearance > 0 and min(east, north) > solid.WALL - 1.5,
    )
    yield Claim(
        "It is not hit by obstacles that come on at 0.25 and 0.5 m/s",
        "5 of 5",
        f"closest {_listed(run.clearance for run in oncoming.values())} m",
        all(run.clearance > 0 for run in oncoming.values()),
    )
    yield Claim(
        "It brakes for three obstacles in a row, and passes them",
        "5 of 5",
        f"{row.stops} stops, closest {row.clearance:.2f} m",
        row.clearance > 0 and row.places[-1][0] > solid.ROW[-1],
    )


def _virtual_plots(results: Results) -> Iterator[Plot]:
    lessons = {f"{one.way}, {one.speed:g} m/s": one for some in results.lessons.values() for one in some}
    rates = {f"rate {rate:g}": lesson for rate, lesson in results.by_rate.items()}
    for title, named in (("Learning", lessons), ("Learning rates, at 1 m/s", rates)):
        curves = {name: (list(range(len(one.weights))), one.weights) for name, one in named.items()}
        yield Plot(title, "trial", "weight", curves, markers=True)
    closest = {
        name: (SPEEDS, [trial.closest for trial in trials]) for name, trials in results.compared.items()
    }
    yield Plot("Closest approach", "speed, m/s", "gap, m", closest, markers=True)
    for title, trials in (
        (
            "Trials at 1 m/s",
            {f"trial {n}": one for n, one in enumerate(results.lessons["level"][1].trials, 1)},
        ),
        ("Interpolated weights", {f"{speed:g} m/s": one for speed, (_, one) in results.between.items()}),
        ("In a tail wind", results.in_wind),
    ):
        yield Plot(title, "time, s", "gap, m", {name: (one.times, one.gaps) for name, one in trials.items()})


def _solid_plots(corner: Run, oncoming: dict[float, Run], row: Run) -> Iterator[Plot]:
    for title, run in (
        ("Into a corner of walls 5 m east and north", corner),
        ("Three obstacles in a row", row),
    ):
        east, north, _ = zip(*run.places, strict=True)
        yield Plot(title, "east, m", "north, m", {"vehicle": (east, north)})
    curves = {}
    for speed, run in oncoming.items():
        curves[f"vehicle, {speed:g} m/s"] = (run.times, [place[0] for place in run.places])
        curves[f"obstacle, {speed:g} m/s"] = (run.times, [solid.wall_at(speed, time) for time in run.times])
    yield Plot("Oncoming obstacles", "time, s", "east, m", curves)
