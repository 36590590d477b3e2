import pytest

from alight.configs.gains import PidGains
from alight.control.rbf.controller import Axis, RbfController
from alight.control.rbf.network import Learning

AXIS = Axis(
    PidGains(p=9, i=0, d=5), lag=1e-3, limit=50, trusted_error=1, identifier=Learning(30, 0.05, 0.5, 1, 1)
)


def test_the_networks_cancel_a_load_that_would_leave_the_pid_a_third_of_a_metre_off():
    controller, position, rate = RbfController(AXIS), 0.0, 0.0
    for _ in range(600):
        rate += (controller.update(1 - position, rate, 0.01) - 3.0) * 0.01
        position += rate * 0.01
    assert position == pytest.approx(1, abs=0.005)
    assert controller.share == 1
    assert controller.identifier.centres and controller.controller.centres


def test_outside_the_trusted_region_the_command_is_the_pids():
    assert RbfController(AXIS).update(3.0, 0.5, 0.01) == pytest.approx(9 * 3.0 - 5 * 0.5)
