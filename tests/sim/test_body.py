import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from alight.frames import GRAVITY, ZERO, rotate
from alight.sim.body import RigidBody


@pytest.mark.parametrize("dt", [0.0025, 0.01])
def test_a_thrown_body_follows_a_parabola(dt):
    body = RigidBody(2.0, (1.0, 1.0, 1.0), velocity=(3.0, 0.0, 4.0))
    for _ in range(round(2 / dt)):
        body.push((0.0, 1.0, 0.0), ZERO, dt)
    assert body.position == pytest.approx((6.0, 1.0, 8.0 - 2 * GRAVITY))


def test_a_steady_torque_turns_it_by_half_the_acceleration_times_time_squared():
    body = RigidBody(1.0, (0.5, 1.0, 1.0))
    for _ in range(100):
        body.push(ZERO, (1.0, 0.0, 0.0), 0.01)
    assert Rotation.from_quat(body.rotation, scalar_first=True).as_rotvec() == pytest.approx(
        (1, 0, 0), abs=1e-4
    )


def test_a_tumbling_body_keeps_its_angular_momentum():
    body = RigidBody(1.0, (0.029, 0.04, 0.055), rates=(1.0, -2.0, 1.5))
    before = np.multiply(body.inertia, body.rates)
    for _ in range(800):
        body.push(ZERO, ZERO, 0.0025)
    assert np.linalg.norm(np.subtract(body.rates, (1.0, -2.0, 1.5))) > 1
    assert rotate(body.rotation, np.multiply(body.inertia, body.rates)) == pytest.approx(before, abs=1e-3)
