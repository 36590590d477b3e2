"""The loop against a point mass with a delay, a lag and a steady wind, for each kind of command."""

import math
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.configs.settings import CameraSettings, Settings
from alight.control.slots import Regime
from alight.control.velocity_loop import VelocityLoop
from alight.frames import GRAVITY, ZERO, Pose, from_euler, spatial
from alight.messages import Capabilities, Setpoint, Telemetry
from alight.perception.camera import CameraModel
from alight.perception.field_of_view import field_of_view

DT = 0.02


def attitude_for(thrust, heading=0.0):
    slope = thrust / GRAVITY * complex(math.cos(heading), -math.sin(heading))
    return from_euler(math.atan2(-slope.imag, math.hypot(slope.real, 1)), math.atan(slope.real), heading)


def step_response(capabilities, observer, wind, trim=0j):
    loop = VelocityLoop(Settings(control={"observer": observer, "adaptation": "none"}), capabilities)
    on_the_way = deque([None] * round(capabilities.command_delay / DT))
    velocity = thrust = 0j
    for tick in range(600):
        sample = Telemetry(tick * DT, ZERO, spatial(velocity), attitude_for(thrust))
        loop.disturbance.update(sample, Regime(ZERO, 5.0, ZERO), True, True)
        command = loop.command(Setpoint(0.5 if tick >= 400 else 0j), sample, tick * DT, DT, 0.0)
        loop.record(command, sample, tick * DT, DT)
        on_the_way.append(command)
        if obeyed := on_the_way.popleft():
            asked = complex(*obeyed.acceleration or (0, 0))
            if obeyed.velocity:
                asked += 1.8 * (complex(*obeyed.velocity) - velocity)
                asked += trim - capabilities.velocity_damping * (thrust + wind)
            thrust += (asked - thrust) * DT / capabilities.tilt_lag
        velocity += (thrust + wind) * DT
        yield velocity


@pytest.mark.parametrize("takes", ["tilt", "velocity", "both"])
@pytest.mark.parametrize("observer", ["immune", "none"])
@pytest.mark.parametrize("delay", [0.04, 0.16])
def test_it_cancels_a_steady_wind_and_settles_on_a_step(takes, observer, delay):
    velocities = list(step_response(Capabilities(takes=takes, command_delay=delay), observer, wind=2 - 1j))
    assert abs(velocities[399]) < 0.01
    assert abs(velocities[-1] - 0.5) < 0.02
    assert max(velocity.real for velocity in velocities[400:]) < 0.5 * (1.1 if observer == "immune" else 1.4)


@pytest.mark.parametrize("takes", ["velocity", "both"])
def test_the_damping_and_the_trim_of_the_vehicles_own_loop_leave_the_response_as_it_was(takes):
    plain = list(step_response(Capabilities(takes=takes), "immune", wind=2))
    damped = list(step_response(Capabilities(takes=takes, velocity_damping=0.4), "immune", wind=2, trim=1j))
    assert damped[400:] == pytest.approx(plain[400:], abs=0.025)


@given(
    st.complex_numbers(max_magnitude=12),
    st.complex_numbers(max_magnitude=0.25),
    st.floats(-3, 3),
    st.sampled_from([(0, 0, 0), (0, 0, 90), (0, -7, 180)]),
)
def test_a_lean_that_the_view_allows_keeps_the_point_in_the_real_picture(thrust, sight, heading, mounting):
    camera = CameraSettings(rotation_deg=mounting, position=(0, 0, 0))
    allowed = field_of_view(camera, levelled=False).keep_in_sight(thrust, sight, heading, 0.8)
    world_from_camera = Pose(ZERO, attitude_for(allowed, heading)) @ camera.body_from_camera
    lens = CameraModel(camera.calibration)
    assert lens.contains(lens.project_point(world_from_camera.inverse().apply(spatial(sight, -1.0))))
