import cmath
import math
from random import Random

import numpy as np
import pytest

from alight.configs.settings import ControlSettings
from alight.control.immune.servo import WingServo
from alight.frames import ZERO, from_euler, to_euler
from alight.sim.airframe import Build
from alight.sim.body import RigidBody
from alight.sim.flapper import design
from alight.sim.flapper.aerodynamics import blade_force
from alight.sim.flapper.averaged import MAX_FLAP, AveragedWings, stroke_for
from alight.sim.flapper.beating import SHOULDER, BeatingWings
from alight.sim.flapper.design import HOVER_AMPLITUDE, WEIGHT, Stroke
from alight.sim.flapper.ripple import SAMPLE_PERIOD, RippleFilter
from alight.sim.flapper.shoulder import Shoulder

HOVER = Stroke(HOVER_AMPLITUDE)
SEVENTEEN_BEATS = 200


class Limp(WingServo):
    def respond(self, error, error_rate, feedforward):
        return 0j


def beating(**control):
    return BeatingWings(ControlSettings(**control), Build(1.0, 1.0, Random(1)))


def mean_load(wings, stroke, airspeed=ZERO, rates=ZERO):
    wings.stroke = stroke
    loads = [wings.load(airspeed, rates, SAMPLE_PERIOD) for _ in range(40 + SEVENTEEN_BEATS)]
    return np.mean(loads[40:], axis=0)


def test_the_blade_force_follows_the_angle_of_attack():
    chance = Random(0)
    for _ in range(200):
        path, inflow = chance.uniform(-0.3, 0.3), chance.uniform(-1.2, 1.2)
        attack = math.pi / 4 - inflow
        own, flow = cmath.rect(6.0, path), cmath.rect(7.0, path + inflow)
        coefficients = complex(-(1.95 - 1.5 * math.cos(2 * attack)), 1.8 * math.sin(2 * attack))
        expected = 0.5 * 1.2 * design.WING_AREA * 7.0 * flow * coefficients
        assert blade_force(own, flow - own, 1.0) == pytest.approx(expected)
        backstroke = blade_force(-own.conjugate(), -(flow - own).conjugate(), 1.0)
        assert backstroke == pytest.approx(-expected.conjugate())


def test_the_shoulder_is_the_papers():
    shoulder, (flap, fold), delta = Shoulder(2.0, 1.0), (0.7, -0.3), math.radians(40)
    g = 2.0 * np.array(
        [[-math.cos(delta) * math.cos(flap)] * 2, math.sin(delta) * math.cos(fold) * np.array([1, -1])]
    )
    moment = complex(*g @ [3.0, -5.0])
    assert shoulder.muscle_moment(complex(flap, fold), 3.0, -5.0) == pytest.approx(moment)
    assert shoulder.muscle_forces(complex(flap, fold), moment) == pytest.approx((3.0, -5.0))
    assert SHOULDER.muscle_forces(0j, -1.0) == (15.0, 15.0)


@pytest.mark.parametrize("control", [{}, {"immune_factor": "hard"}, {"wing": "memory"}], ids=str)
def test_each_servo_follows_the_stroke_and_carries_the_weight(control):
    wings = beating(**control)
    force, _ = mean_load(wings, HOVER)
    assert force == pytest.approx((0, 0, WEIGHT), abs=0.02 * WEIGHT)
    for _ in range(12):
        wings.load(ZERO, ZERO, SAMPLE_PERIOD)
        assert max(abs(wings.left.error), abs(wings.right.error)) < math.radians(0.3)


def test_a_users_servo_drives_the_wings(monkeypatch):
    monkeypatch.setattr("alight.control.immune.servo.Limp", Limp, raising=False)
    force, _ = mean_load(beating(wing="alight.control.immune.servo:Limp"), HOVER)
    assert force == pytest.approx(ZERO)


def test_limp_wings_ring_down_and_start_again():
    wings = beating()
    mean_load(wings, HOVER)
    assert abs(mean_load(wings, None)[0][2]) < 0.01 * WEIGHT
    assert mean_load(wings, HOVER)[0][2] == pytest.approx(WEIGHT, rel=0.02)


@pytest.mark.parametrize(
    ("stroke", "airspeed", "rates"),
    [
        (HOVER._replace(split=0.08), ZERO, ZERO),
        (HOVER._replace(bias=0.15), ZERO, ZERO),
        (HOVER._replace(twist=0.1), ZERO, ZERO),
        (Stroke(1.2), (1.7, 0, 0), ZERO),
        (HOVER, (0, -1.7, 0), ZERO),
        (HOVER, (0, 0, 0.7), (4, 0, 0)),
        (HOVER, ZERO, (0, 6, 3)),
    ],
)
def test_the_averaged_load_is_the_mean_of_the_beating_one(stroke, airspeed, rates):
    force, moment = mean_load(beating(), stroke, airspeed, rates)
    averaged_force, averaged_moment = mean_load(AveragedWings(1.0), stroke, airspeed, rates)
    assert averaged_force == pytest.approx(force, abs=0.03 * WEIGHT)
    assert np.linalg.norm(averaged_moment - moment) < 0.12 * np.linalg.norm(moment)


def test_no_demand_takes_a_wing_to_where_its_muscles_have_no_leverage():
    chance = Random(0)
    for _ in range(200):
        stroke = stroke_for(chance.uniform(-1, 3), tuple(chance.gauss(0, 0.002) for _ in range(3)))
        assert stroke.amplitude + abs(stroke.split) + abs(stroke.bias) <= MAX_FLAP + 1e-12


def test_the_ripple_filter_stops_the_beat_and_delays_nothing():
    ripple, body = RippleFilter(), RigidBody(1.0, (1.0, 1.0, 1.0))
    for step in range(30):
        time = step * SAMPLE_PERIOD
        shake = math.sin(design.BEAT_RATE * time) + 0.4 * math.cos(3 * design.BEAT_RATE * time)
        body.velocity, body.rotation = (2 * time + shake, 0.0, 1.0), from_euler(0.0, time + 0.02 * shake, 0.0)
        ripple.add(body)
    smoothed = ripple.smoothed(body)
    assert smoothed.velocity == pytest.approx((2 * time, 0.0, 1.0))
    assert to_euler(smoothed.rotation)[1] == pytest.approx(time, abs=1e-4)
