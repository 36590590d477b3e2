import json

import numpy as np
import pytest
from typer.testing import CliRunner

import alight
from alight.cli.app import build_app
from alight.cli.teleop.hands import NUDGE, Hands
from alight.configs.loading import load_mission
from alight.control.pilot.backpropagation import Samples
from alight.control.pilot.network import Units, forward
from alight.control.tuning import position_gain
from alight.errors import FlightError
from alight.runtime.learning.demonstrations import pad_as_seen
from alight.runtime.learning.flown import record_flight
from alight.runtime.learning.imitation import imitate, logged_demonstration
from alight.runtime.simulated import SimulatedRig


def learn(*words):
    return CliRunner().invoke(build_app(), ["learn", "pilot", *map(str, words)])


def lands_with(weights):
    mission = load_mission(
        "rover", {"sim.render": False, "landing.controller": "neural", "landing.weights": weights}
    )
    return all(record_flight(mission, seed).score.verdict == "success" for seed in range(2))


def speeds_asked(weights, errors):
    """The network's answer in m/s or rad/s to one error at a time: ahead, left, in yaw and in height."""
    mission = load_mission("still", {"sim.render": False, "landing.weights": weights})
    units = Units.for_vehicle(position_gain(mission, SimulatedRig(mission, 0).capabilities))
    answers = [forward(mission.landing.weights, alone) for alone in np.diag(errors) / units.errors]
    return np.diag(answers) * units.velocities


class Typist:
    """Presses a key for each axis five times a second, and gives up after a minute."""

    def __init__(self, mission):
        self.hands, self.ticks = Hands(mission, self.keys, pytest.fail), 0

    def keys(self):
        self.ticks += 1
        if self.ticks == 3000:
            raise TimeoutError
        sticks = self.hands.sticks
        seen = sticks and pad_as_seen(self.hands.last, self.hands.settings)
        if not seen or self.ticks % 10:
            return ""
        wanted = 0.6 * seen.offset - complex(sticks.forward, sticks.left)
        needs = {"ws": wanted.real, "ad": wanted.imag, "rf": -0.6 * seen.is_below - sticks.climb_rate}
        return "".join(keys[need < 0] for keys, need in needs.items() if abs(need) > NUDGE / 2)


@pytest.fixture(scope="module")
def keyboard_flights(tmp_path_factory):
    mission, folder = load_mission("still", {"sim.render": False}), tmp_path_factory.mktemp("flights")
    return [alight.fly(mission, seed=seed, out=folder, sticks=Typist(mission).hands) for seed in range(2)]


def test_a_person_can_land_from_the_keyboard(keyboard_flights):
    assert [flight.truth.verdict for flight in keyboard_flights] == ["success"] * 2
    assert all(flight.succeeded and "airborne.manual" in flight.states for flight in keyboard_flights)


def test_weights_learned_from_keyboard_flights_copy_the_typist_and_land_on_a_moving_pad(
    keyboard_flights, tmp_path
):
    result = learn(*(flight.log for flight in keyboard_flights), "--out", tmp_path / "pilot.yaml", "--json")
    assert result.exit_code == 0
    # The typist closes at 0.6 m/s for each metre, sinks at 0.6 m/s, and shows no turn, so that is scripted.
    asked = speeds_asked(tmp_path / "pilot.yaml", (0.5, -0.5, 0.5, -2.0))
    assert asked == pytest.approx((0.3, -0.3, 0.75, -0.6), rel=0.25)
    assert lands_with(tmp_path / "pilot.yaml")


def test_a_pilot_who_flees_the_pad_is_not_imitated(keyboard_flights):
    flights = [logged_demonstration(flight.log) for flight in keyboard_flights]
    with pytest.raises(FlightError, match=r"away from the pad|too poorly"):
        imitate([Samples(flight.errors, -flight.commands, flight.counts) for flight in flights], 0)


@pytest.mark.slow
def test_the_scripted_pilots_law_is_learned_through_its_delay_and_tremor(tmp_path):
    assert learn("--out", tmp_path / "pilot.yaml").exit_code == 0
    # The law is 1.5 /s, up to 1 rad/s in yaw and 1.5 m/s in height.
    near, far = (speeds_asked(tmp_path / "pilot.yaml", [size, -size, size, -2.0]) for size in (0.3, 1.0))
    assert near == pytest.approx((0.45, -0.45, 0.45, -1.5), rel=0.2)
    assert far == pytest.approx((1.5, -1.5, 1.0, -1.5), rel=0.2)


@pytest.mark.slow
def test_fine_tuned_weights_land(keyboard_flights, tmp_path):
    logs, out = [flight.log for flight in keyboard_flights], tmp_path / "pilot.yaml"
    learned = json.loads(learn(*logs, "--fine-tune", 10, "--on", "rover", "--out", out, "--json").stdout)
    assert learned["fine_tuned"]["successes"] == learned["imitated"]["runs"] == 1
    assert lands_with(out)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--on", "rover"], "--fine-tune"),
        (["--fine-tune", 9, "--on", "px4"], "simulated"),
        (["nothing.mcap"], "nothing"),
    ],
)
def test_bad_input(words, message, tmp_path):
    result = learn(*words, "--out", tmp_path / "pilot.yaml")
    assert result.exit_code == 2 and message in result.stderr
