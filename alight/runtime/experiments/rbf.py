"""The RBF paper's take-off, pitch disturbance and mass sweep, against a PID."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize_scalar

from alight.configs.gains import PidGains
from alight.control.pid import Pid
from alight.control.rbf.controller import Axis, RbfController
from alight.control.rbf.network import Learning
from alight.frames import GRAVITY, clip
from alight.runtime.experiments.claims import Claim, Plot, Reproduction
from alight.runtime.experiments.responses import Series, overshoot, time_within

DT = 0.01
TIMES = np.arange(0.0, 20.0, DT)
PITCH_INERTIA = 0.03
ROTOR_LAG = 0.04
TARGET_HEIGHT = 1.0
WIND_START = 2.5
WIND_TORQUE = 1.0
MASS_SCALES = (0.7, 0.85, 1.0, 1.15, 1.3)
SENSOR_NOISE = (0.002, 0.01, 0.001, 0.005)
"""Of height, climb rate, pitch and pitch rate."""
HEIGHT = Axis(PidGains(p=9.0, d=5.0), ROTOR_LAG, GRAVITY, 1.0, Learning(30, 0.05, 0.5, 1.0, 1.4))
PITCH = Axis(PidGains(p=100.0, d=18.0), ROTOR_LAG, 80.0, 0.5, Learning(30, 0.5, 2.0, 2.0, 0.7))

Law = Callable[[float, float, float], float]
"""From error, rate and time step to an acceleration."""


@dataclass(frozen=True, slots=True)
class Response:
    height_error: Series
    pitch: Series

    @property
    def height_mse(self) -> float:
        return float(np.mean(self.height_error**2))


def pid_law(axis: Axis) -> Law:
    pid = Pid(axis.gains, 0.0, axis.limit)
    return lambda error, rate, dt: clip(pid.update(error, -rate, dt), -axis.limit, axis.limit)


def rbf_law(axis: Axis) -> Law:
    return RbfController(axis).update


def take_off(height_law: Law, pitch_law: Law, mass_scale: float = 1.0, torque: float = 0.0) -> Response:
    """The paper's equation 1 with no roll or yaw, which these experiments never excite."""
    height = climb = pitch = pitch_rate = lift = turning = 0.0
    response = []
    noises = np.random.default_rng(0).normal(0.0, SENSOR_NOISE, (len(TIMES), 4))
    for time, noise in zip(TIMES.tolist(), noises.tolist(), strict=True):
        response.append((TARGET_HEIGHT - height, pitch))
        follow = -math.expm1(-DT / ROTOR_LAG)
        lift += follow * (height_law(TARGET_HEIGHT - height - noise[0], climb + noise[1], DT) - lift)
        turning += follow * (pitch_law(-pitch - noise[2], pitch_rate + noise[3], DT) - turning)
        climb += ((GRAVITY + lift) * math.cos(pitch) / mass_scale - GRAVITY) * DT
        pitch_rate += (turning + (torque / PITCH_INERTIA if time >= WIND_START else 0.0)) * DT
        height, pitch = height + climb * DT, pitch + pitch_rate * DT
        if height < 0:
            height = climb = 0.0
    return Response(*np.array(response).T)


def with_best_integral(axis: Axis, absolute_error: Callable[[Axis], float]) -> Axis:
    def with_integral(gain: float) -> Axis:
        return replace(axis, gains=axis.gains.model_copy(update={"i": float(gain)}))

    bounds = (0.0, axis.gains.p * axis.gains.d / 2)
    search = minimize_scalar(
        lambda gain: absolute_error(with_integral(gain)), bounds=bounds, options={"xatol": 0.1}
    )
    return with_integral(search.x)


def tuned_axes() -> tuple[Axis, Axis]:
    """Gives the PID the integral gains that suit these very experiments, so that it is a fair rival."""

    def over_masses(axis: Axis) -> float:
        flights = (take_off(pid_law(axis), pid_law(PITCH), scale) for scale in MASS_SCALES[::2])
        return sum(float(np.abs(flight.height_error).sum()) for flight in flights)

    def in_wind(axis: Axis) -> float:
        return float(np.abs(take_off(pid_law(HEIGHT), pid_law(axis), torque=WIND_TORQUE).pitch).sum())

    return with_best_integral(HEIGHT, over_masses), with_best_integral(PITCH, in_wind)


def smaller(claim: str, published: str, figure: dict[str, float], form: str) -> Claim:
    measured = f"{form.format(figure['RBF'])} against {form.format(figure['PID'])}"
    return Claim(claim, published, measured, figure["RBF"] < figure["PID"])


def take_off_claims(flights: dict[str, Response]) -> list[Claim]:
    errors = {name: flight.height_error for name, flight in flights.items()}
    rise = {name: time_within(error, 0.1, DT, for_good=False) for name, error in errors.items()}
    beyond = {name: 100 * overshoot(error) for name, error in errors.items()}
    settling = {name: time_within(error, 0.02, DT, for_good=True) for name, error in errors.items()}
    return [
        smaller("1 m take-off: reaches 0.9 m sooner than the PID", "faster response", rise, "{:.2f} s"),
        smaller("1 m take-off: overshoots less", "lower overshoot", beyond, "{:.1f} cm"),
        smaller("1 m take-off: settles within 2 cm sooner", "smaller settling time", settling, "{:.2f} s"),
    ]


def wind_claim(flights: dict[str, Response]) -> Claim:
    recovery = {
        name: time_within(flight.pitch[TIMES >= WIND_START], math.radians(1), DT, for_good=True)
        for name, flight in flights.items()
    }
    return smaller("1 N·m on pitch: back within 1° sooner", "responds faster", recovery, "{:.2f} s")


def mass_claims(errors: dict[str, list[float]]) -> list[Claim]:
    wins = sum(ours < theirs for ours, theirs in zip(errors["RBF"], errors["PID"], strict=True))
    spread = {name: float(np.ptp(values)) for name, values in errors.items()}
    return [
        Claim(
            "Mass ±30 %: a lower mean square height error at every mass",
            "less MSE",
            f"lower at {wins} of {len(MASS_SCALES)} masses",
            wins == len(MASS_SCALES),
        ),
        smaller("Mass ±30 %: that error varies less", "small variation", spread, "{:.4f} m²"),
    ]


def run() -> Reproduction:
    height, pitch = tuned_axes()
    laws = {"RBF": rbf_law, "PID": pid_law}
    sweep = {
        name: [take_off(law(height), law(pitch), scale) for scale in MASS_SCALES]
        for name, law in laws.items()
    }
    calm = {name: flights[MASS_SCALES.index(1.0)] for name, flights in sweep.items()}
    windy = {name: take_off(law(height), law(pitch), torque=WIND_TORQUE) for name, law in laws.items()}
    errors = {name: [flight.height_mse for flight in flights] for name, flights in sweep.items()}
    early = TIMES < 6
    heights = {name: (TIMES[early], TARGET_HEIGHT - calm[name].height_error[early]) for name in laws}
    pitches = {name: (TIMES[early], np.degrees(windy[name].pitch[early])) for name in laws}
    by_mass = {name: (MASS_SCALES, errors[name]) for name in laws}
    return Reproduction(
        "RBF adaptive control",
        "Intelligent Control for Unmanned Aerial Systems with System Uncertainties and Disturbances Using "
        "Artificial Neural Network",
        "The paper gives no vehicle, gains or figures. Here a quadrotor with 40 ms rotors flies for 20 s "
        "at 100 Hz on noisy sensors, with networks that start empty. Both controllers share proportional and "
        "derivative gains. The PID's integral gains are those that minimise its absolute error in these "
        f"experiments: {height.gains.i:.1f} for height and {pitch.gains.i:.0f} for pitch.",
        (*take_off_claims(calm), wind_claim(windy), *mass_claims(errors)),
        (
            Plot("Take-off to 1 m", "time, s", "height, m", heights),
            Plot("1 N·m on pitch from 2.5 s", "time, s", "pitch, °", pitches),
            Plot("Mass sweep", "true mass / assumed mass", "mean square error, m²", by_mass, markers=True),
        ),
    )
