"""The experiments of the immune network's paper."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from alight.control.immune.network import ORDERS, AdaptiveSwitch, HardSwitch
from alight.control.immune.servo import ImmuneServo, MemoryServo, ServoTuning
from alight.runtime.experiments.claims import Claim, Plot, Reproduction
from alight.runtime.experiments.immune.backpropagation import BackpropagationController
from alight.runtime.experiments.immune.bench import PATHS, PERIOD, BenchWing, Trace, driven_by, track
from alight.runtime.experiments.immune.order import settled_error
from alight.sim.flapper.shoulder import Shoulder

ADAPTIVE = ServoTuning(PERIOD, slope=10.0, innate_gain=10.0, factor=AdaptiveSwitch(rate=1.0))
HARD = replace(ADAPTIVE, factor=HardSwitch(at=0.5))
CRUISE = PATHS["cruise"]
CHANGED_WING = BenchWing(Shoulder(lever=1.0, stiffness=20.0), inertia=1.5)
AIRSPEED_SPREAD = 0.3
CLOSE_TRACKING = 0.002
PERIODS = (0.04, 0.02, 0.01, 0.005)

Findings = tuple[list[Claim], list[Plot]]


def run() -> Reproduction:
    parts = [_wing_tip_paths(), _order_of_the_error(), _immune_factors(), _comparison()]
    return Reproduction(
        title="Neural-immunology/memory network",
        citation="Weng, Xia, Hu and Wang, “Micro Aerial Vehicle (MAV) Flapping Motion Control Using an "
        "Immune Network with Different Immune Factors”, International Journal of Advanced Robotic Systems, "
        "2013, doi:10.5772/56733",
        setup="The paper's wing at its 10 ms period and 10 m/s airspeed, under its time-varying disturbance, "
        "for 4 s from rest. The paper gives no inertia, gains, paths or duration, so its totals and ours "
        "compare only as ratios. Settled errors are the largest in the last 2 s.",
        claims=tuple(claim for claims, _ in parts for claim in claims),
        plots=tuple(plot for _, plots in parts for plot in plots),
    )


def _wing_tip_paths() -> Findings:
    claims, plots = [], []
    for name, path in PATHS.items():
        steady, gusty = (track(driven_by(MemoryServo(ADAPTIVE)), path, s) for s in (0.0, AIRSPEED_SPREAD))
        claims.append(
            Claim(
                f"The wing tip settles within {CLOSE_TRACKING * 1000:g} mrad of the {name} path, also with "
                "±30 % random airspeed",
                "close tracking, in plots",
                f"{steady.settled_error * 1000:.2f} mrad; random, {gusty.settled_error * 1000:.2f}",
                max(steady.settled_error, gusty.settled_error) < CLOSE_TRACKING,
            )
        )
        curves = {"wing tip": gusty.angles, "path": gusty.wanted}
        plots.append(
            Plot(
                f"{name.capitalize()}, from rest, with ±30 % airspeed",
                "flap, °",
                "fold, °",
                {label: (np.degrees(tip.real), np.degrees(tip.imag)) for label, tip in curves.items()},
            )
        )
    return claims, plots


def _order_of_the_error() -> Findings:
    errors = {order: [settled_error(order, period) for period in PERIODS] for order in ORDERS}
    powers = [math.log2(errors[order][-2] / errors[order][-1]) for order in ORDERS]
    claim = Claim(
        "At orders 1 to 4 the error falls as the period to the power order + 1, within 0.1",
        "2, 3, 4, 5",
        ", ".join(f"{power:.2f}" for power in powers),
        all(abs(power - order - 1) < 0.1 for order, power in zip(ORDERS, powers, strict=True)),
    )
    curves = {f"order {order}": ([1000 * period for period in PERIODS], errors[order]) for order in ORDERS}
    return [claim], [
        Plot("Order of the error", "period, ms", "settled error", curves, log_y=True, markers=True)
    ]


def _immune_factors() -> Findings:
    traces = {
        "memory alone": track(driven_by(MemoryServo(ADAPTIVE)), CRUISE),
        "hard switch": track(driven_by(ImmuneServo(HARD)), CRUISE),
        "self-adaptive switch": track(driven_by(ImmuneServo(ADAPTIVE)), CRUISE),
    }
    memory, hard, adaptive = traces.values()
    hard_jump, adaptive_jump = (float(np.abs(np.diff(trace.effort)).max()) for trace in (hard, adaptive))
    claims = [
        Claim(
            "The self-adaptive factor cuts the start-up peak of ‖u‖ at least fivefold",
            "a much smaller peak, in plots",
            f"{memory.peak:.0f} → {adaptive.peak:.0f}",
            memory.peak > 5 * adaptive.peak,
        ),
        Claim(
            "The self-adaptive factor is smoother than the hard switch: under half its largest step in ‖u‖",
            "smoother, in plots",
            f"{adaptive_jump:.0f} against {hard_jump:.0f}",
            adaptive_jump < hard_jump / 2,
        ),
    ]
    efforts = {name: (trace.times, trace.effort) for name, trace in traces.items()}
    sigma = list(map(ADAPTIVE.factor, adaptive.times, adaptive.error))
    factors = {
        "hard switch": (hard.times, list(map(HARD.factor, hard.times, hard.error))),
        "self-adaptive switch": (adaptive.times, sigma),
    }
    return claims, [
        Plot("Muscle force in the cruise", "time, s", "‖u‖", efforts, log_y=True),
        Plot("Immune factor", "time, s", "σ", factors),
    ]


def _comparison() -> Findings:
    rival = BackpropagationController(ADAPTIVE, samples=1000)
    traces = {
        "immune": track(driven_by(ImmuneServo(ADAPTIVE)), CRUISE),
        "memory alone": track(driven_by(MemoryServo(ADAPTIVE)), CRUISE),
        "backpropagation": track(rival, CRUISE),
    }
    errors = {name: (trace.times[1:], trace.error[1:]) for name, trace in traces.items()}
    claims = _table_of_totals(traces) + _need_for_training(rival, traces["backpropagation"])
    return claims, [Plot("Tracking error in the cruise", "time, s", "‖e‖, rad", errors, log_y=True)]


def _table_of_totals(traces: Mapping[str, Trace]) -> list[Claim]:
    immune, memory, rival = traces.values()
    return [
        Claim(
            "Control energy ∫‖u‖ is under a fifth of the memory network's",
            "26.3 against 312.2",
            f"{immune.energy:.0f} against {memory.energy:.0f}",
            immune.energy < memory.energy / 5,
        ),
        Claim(
            "Control energy is under three quarters of the backpropagation network's",
            "26.3 against 43.5",
            f"{immune.energy:.0f} against {rival.energy:.0f}",
            immune.energy < 0.75 * rival.energy,
        ),
        Claim(
            "Tracking error ∫‖e‖ is below the memory network's",
            "0.27 against 0.53",
            f"{immune.total_error:.3f} against {memory.total_error:.3f}",
            immune.total_error < memory.total_error,
        ),
        Claim(
            "Tracking error is under half the backpropagation network's",
            "0.27 against 0.82",
            f"{immune.total_error:.3f} against {rival.total_error:.3f}",
            immune.total_error < rival.total_error / 2,
        ),
    ]


def _need_for_training(rival: BackpropagationController, trained: Trace) -> list[Claim]:
    half_trained = track(BackpropagationController(ADAPTIVE, samples=500), CRUISE)
    immune_changed = track(driven_by(ImmuneServo(ADAPTIVE)), CRUISE, wing=CHANGED_WING)
    rival_changed = track(rival, CRUISE, wing=CHANGED_WING)
    return [
        Claim(
            "Backpropagation needs 1000 samples: with 500 its settled error at least doubles",
            "very unstable with 500",
            f"{half_trained.settled_error * 1000:.0f} mrad with 500; "
            f"{trained.settled_error * 1000:.0f} with 1000",
            half_trained.settled_error > 2 * trained.settled_error,
        ),
        Claim(
            f"With twice the spring and 1.5 times the inertia, the immune network stays within "
            f"{CLOSE_TRACKING * 1000:g} mrad, while backpropagation's error grows by half",
            "only backpropagation needs rebuilding",
            f"{immune_changed.settled_error * 1000:.2f} mrad; backpropagation "
            f"{trained.settled_error * 1000:.0f} → {rival_changed.settled_error * 1000:.0f}",
            immune_changed.settled_error < CLOSE_TRACKING
            and rival_changed.settled_error > 1.5 * trained.settled_error,
        ),
    ]
