"""From the log of an identification flight to a gains file, with the rivals' scores for comparison."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from alight.configs.gains import AttitudeGains, Gains, PidGains
from alight.control.rmlp.attitude import attitude_cost, tune_attitude
from alight.control.rmlp.margin import Cost, Tuned
from alight.control.rmlp.velocity import tune_velocity, ziegler_nichols
from alight.control.tuning import response_lag, velocity_gains
from alight.errors import InputError
from alight.records.log.reader import open_log
from alight.runtime.learning.identification import bench_from
from alight.runtime.learning.stand import AXES, identify_on_stand
from alight.sim.attitude import PX4_ATTITUDE_GAINS


@dataclass(frozen=True, slots=True)
class Row:
    """How one set of gains does on a loop's emulator."""

    loop: str
    source: str
    fit_error: float
    p: float
    i: float
    d: float
    cost: float
    extra_delay_s: float
    delayed_cost: float


@dataclass(frozen=True, slots=True)
class Tuning:
    gains: Gains
    lag: float
    declared_lag: float
    rows: list[Row]


def tune_from_log(path: Path, with_attitude: bool = False) -> Tuning:
    log = open_log(path)
    if with_attitude and log.mission.vehicle.kind != "quadrotor":
        raise InputError(
            f"--attitude is for the simulated quadrotor; a {log.mission.vehicle.kind} keeps its own loop"
        )
    bench = bench_from(log, path)
    velocity = tune_velocity(bench)
    rivals = {
        "as flown": velocity_gains(bench.settings, bench.capabilities),
        "Ziegler–Nichols": ziegler_nichols(bench),
    }
    rows = _compare("velocity", bench.model.fit_error, bench.cost, velocity, rivals)

    attitude = log.mission.control.gains.attitude
    if with_attitude:
        flown, axes = attitude or PX4_ATTITUDE_GAINS, {}
        for axis in AXES:
            model = identify_on_stand(log.mission, axis)
            tuned = tune_attitude(model)
            axes[axis] = tuned.gains
            rivals = {"as flown": getattr(flown, axis)}
            rows += _compare(axis, model.fit_error, partial(attitude_cost, model), tuned, rivals)
        attitude = AttitudeGains(**axes)
    return Tuning(
        Gains(velocity=velocity.gains, attitude=attitude), bench.lag, response_lag(log.capabilities), rows
    )


def _compare(loop: str, fit_error: float, cost: Cost, tuned: Tuned, rivals: dict[str, PidGains]) -> list[Row]:
    delay = tuned.extra_delay
    return [
        Row(loop, source, fit_error, gains.p, gains.i, gains.d, cost(gains, 0.0), delay, cost(gains, delay))
        for source, gains in {"tuned": tuned.gains, **rivals}.items()
    ]
