"""The RMLP paper's identification of a nonlinear plant, and its 10° stand."""

import math

import numpy as np

from alight.configs.gains import PidGains
from alight.configs.mission import Mission
from alight.control.rmlp.attitude import Trial, train
from alight.control.rmlp.emulator import Array, Emulator, Shape
from alight.control.rmlp.gain_network import CONSTANT_WEIGHTS, WEIGHT_COUNT, untrained_weights
from alight.control.rmlp.training import adapt_online, fit_in_batch
from alight.runtime.experiments.claims import Claim, Plot, Reproduction
from alight.runtime.experiments.responses import overshoot, time_within
from alight.runtime.learning.stand import AXES, DT, Stand, identify_on_stand

PAPER_SHAPE = Shape(inputs=1, feedback=2, hidden=3)
BATCH_SHAPE = Shape(inputs=1, feedback=2, hidden=10, linear_output=True)
OUTPUT_GAIN = 6.0
STEPS = np.arange(1600)
DYING_SINE = np.exp(-0.004 * STEPS) * (np.cos(math.tau * STEPS / 50) + np.sin(math.tau * STEPS / 50))
FRESH_SINE = np.sin(math.tau * STEPS[:200] / 25)
SEEDS = 5
WINDOW = 100
SETTLED_DEG = 0.5
UNTUNED = {
    "roll": PidGains(p=40.0, i=2.0, d=2.0),
    "pitch": PidGains(p=40.0, i=2.0, d=2.0),
    "yaw": PidGains(p=15.0, i=1.0, d=1.0),
}


def narendra_plant(u: Array) -> Array:
    """The paper's equation 19, with its misprinted 2.5 restored."""
    y = [0.0, 0.0]
    for push in u.tolist():
        y.append(y[-1] * y[-2] * (y[-1] + 2.5) / (1 + y[-1] ** 2 + y[-2] ** 2) + push)
    return np.array(y[2:])


def rms(values: Array) -> float:
    return math.sqrt(np.mean(values**2))


def error_on_fresh_sine(emulator: Emulator) -> float:
    return rms(OUTPUT_GAIN * emulator.free_run(FRESH_SINE) - narendra_plant(FRESH_SINE))


def learn_online(updates_per_sample: int) -> tuple[Array, float]:
    """Medians over the seeds: of the error at each step, and of the final error on a fresh input."""
    record = (DYING_SINE, narendra_plant(DYING_SINE) / OUTPUT_GAIN)
    starts = [Emulator.untrained(PAPER_SHAPE, np.random.default_rng(seed)) for seed in range(SEEDS)]
    emulators, errors = zip(
        *(adapt_online(start, record, updates_per_sample) for start in starts), strict=True
    )
    fresh = float(np.median([error_on_fresh_sine(emulator) for emulator in emulators]))
    return OUTPUT_GAIN * np.median(np.abs(errors), axis=0), fresh


def learn_in_batch() -> Emulator:
    rng = np.random.default_rng(0)
    u = np.repeat(rng.uniform(-1.5, 1.5, 200), 4)
    return fit_in_batch(BATCH_SHAPE, [(u, narendra_plant(u) / OUTPUT_GAIN)], rng)


def identification() -> tuple[list[Claim], Plot]:
    (single, _), (triple, fresh) = learn_online(1), learn_online(3)
    early_single, early_triple = rms(single[20 : 20 + WINDOW]), rms(triple[20 : 20 + WINDOW])
    late, repeating = rms(triple[-WINDOW:]), rms(np.diff(narendra_plant(DYING_SINE))[-WINDOW:])
    batch, spread = error_on_fresh_sine(learn_in_batch()), float(narendra_plant(FRESH_SINE).std())
    claims = [
        Claim(
            "Triple adaptation has the smaller error, over samples 20 to 120",
            "much less than single",
            f"{early_triple:.2f} against {early_single:.2f}",
            early_triple < early_single,
        ),
        Claim(
            "The error falls to 0.01 or less as the input dies away",
            "0.01 to 0.001",
            f"{late:.4f}; repeating the last sample scores {repeating:.4f}",
            late <= 0.01,
        ),
        Claim(
            "Single adaptation is under 0.1 after 20 samples",
            "insignificant after 20 cycles",
            f"{early_single:.2f}",
            early_single < 0.1,
        ),
        Claim(
            "The plant is identified: on a fresh sine, the error is under a tenth of the signal",
            "high accuracy of identification",
            f"{fresh / spread:.0%} of the signal; {batch / spread:.0%} for 10 units trained in batch",
            fresh < spread / 10,
        ),
    ]
    curves = {
        name: (STEPS[::50], np.sqrt(np.mean(errors.reshape(-1, 50) ** 2, axis=1)))
        for name, errors in (("single adaptation", single), ("triple adaptation", triple))
    }
    return claims, Plot("Learning equation 19 online", "sample", "RMS error", curves, log_y=True)


def on_the_stand(axis: str) -> tuple[Claim, Plot]:
    """Trains on the emulator, and is judged on the simulated vehicle itself."""
    mission, first_guess = Mission(), UNTUNED[axis]
    model = identify_on_stand(mission, axis)
    untrained = untrained_weights(np.random.default_rng(0))
    constant = train(model, first_guess, untrained, CONSTANT_WEIGHTS)
    stages = {"untrained": untrained, "constant gains": constant}
    stages["gain network"] = train(model, first_guess, constant, WEIGHT_COUNT)
    trial = Trial(first_guess, model.scale, DT)
    angles = {
        name: np.degrees(trial.run(Stand(mission, axis), w[None])[0][:, 0]) for name, w in stages.items()
    }
    before, after = angles["untrained"], angles["gain network"]
    settling = time_within(after, SETTLED_DEG, DT, for_good=True)
    claim = Claim(
        f"From 10° of {axis}: overshoot under 3°, and within {SETTLED_DEG}° for good in 1 s",
        "under 3–5° and 1 s, from over 5–7° and 2 s",
        f"{overshoot(after):.1f}° and {settling:.2f} s, from {overshoot(before):.1f}°",
        overshoot(after) < 3 and settling < 1,
    )
    curves = {name: (DT * np.arange(len(angle)), angle) for name, angle in angles.items()}
    return claim, Plot(f"Released from 10° of {axis}", "time, s", "angle, °", curves)


def run() -> Reproduction:
    claims, learning = identification()
    stand_claims, stand_plots = zip(*map(on_the_stand, AXES), strict=True)
    return Reproduction(
        "RMLP tuner",
        "Stabilising multirotor UAVs with a recurrent multilayer perceptron, COLINS-2023",
        "A 3-3-1 network learns the paper's equation 19 online from a dying sine; figures are medians of "
        f"{SEEDS} random starts. Then the simulated quadrotor turns on a one-axis stand. For each axis an "
        "emulator is fitted to random pulses, a gain network is trained through it, and the result is "
        "measured on the quadrotor.",
        (*claims, *stand_claims),
        (learning, *stand_plots),
    )
