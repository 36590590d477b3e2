from dataclasses import replace

import pytest

import alight
from alight.configs.baselines import PidLandingSettings
from alight.control.baselines.ardupilot import ArduPilotPrecland
from alight.control.baselines.pid import PidLanding, ziegler_nichols
from alight.control.baselines.px4 import Px4Precland
from alight.control.slots import Chase
from alight.frames import IDENTITY, ZERO
from alight.messages import Capabilities, PadEstimate, VehicleState

ORIGINALS = {
    "landing.baseline.px4": {"position_gain": 0.95, "acceptance_radius": 0.2, "land_speed": 0.7},
    "landing.baseline.ardupilot": {"position_gain": 1, "land_speed": 0.5, "slow_down": True},
}


def original(kind):
    return kind(alight.load_mission("still", ORIGINALS).for_autopilot(), Capabilities())


def chase(offset, height=3.0, time=0.0):
    pad = PadEstimate(ZERO, (2.0, 0.0, 0.0), (0.0, 1.0, 0.0), 0, 0, 0.01, 0.01, 0, 5)
    return Chase(VehicleState(time, ZERO, ZERO, IDENTITY, 0), pad, offset, height, None, 0j, None, 0.02)


@pytest.mark.parametrize("kind", [Px4Precland, ArduPilotPrecland, PidLanding])
def test_each_gives_a_bare_velocity_and_keeps_the_height_that_the_mission_holds(kind):
    setpoint = original(kind).steer(replace(chase(0j, height=1), hold_height=2))
    assert (setpoint.acceleration, setpoint.climb_rate, setpoint.yaw_rate) == (None, 1, 0)


def test_px4_feeds_nothing_forward_waits_2_s_over_the_pad_and_then_ignores_the_offset():
    px4 = original(Px4Precland)
    assert px4.steer(chase(0.3j)).velocity == pytest.approx(0.285j)
    steps = [(0.3j, 5), (0.19 + 0.19j, 6), (0j, 7.9), (0j, 8), (1 + 0j, 9)]
    assert [px4.steer(chase(offset, time=time)).climb_rate for offset, time in steps] == [0, 0, 0, -0.7, -0.7]
    assert px4.steer(chase(30 + 0j)).velocity == 5


@pytest.mark.parametrize(
    ("offset", "height", "descent"),
    [(2.6, 3, 0), (2.4, 3, 0.5), (0, 1, 0.25), (0.075, 1, 0.125), (1, 1, 0.1), (1, 0.3, 0.5)],
)
def test_ardupilot_descends_by_its_documented_schedule(offset, height, descent):
    assert original(ArduPilotPrecland).steer(chase(offset * 1j, height)).climb_rate == pytest.approx(-descent)


def test_ardupilot_feeds_the_pads_velocity_forward_but_not_its_acceleration():
    assert original(ArduPilotPrecland).steer(chase(0.5j)).velocity == pytest.approx(2 + 0.5j)


def test_the_classic_rule_gives_the_textbook_gains():
    gains = ziegler_nichols(PidLandingSettings(ultimate_gain=10, ultimate_period=2, rule="classic"))
    assert (gains.p, gains.i, gains.d) == pytest.approx((0.6 * 10, 1.2 * 10 / 2, 0.075 * 10 * 2))


@pytest.mark.parametrize(
    ("controller", "mission"), [("px4-precland", "still"), ("ardupilot-precland", "road"), ("pid", "road")]
)
def test_each_lands_where_its_kind_of_logic_can(controller, mission, tmp_path):
    overrides = {"sim.render": False, "landing.controller": controller}
    flown = alight.campaign(mission, 2, overrides=overrides, jobs=1, out=tmp_path, report=False)
    assert flown.summaries[0].successes == 2
