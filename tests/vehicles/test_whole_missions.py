"""The unchanged autopilot, through the Parrots' and ROS 2's protocols and video, in real time."""

import pytest

import alight


@pytest.mark.slow
@pytest.mark.parametrize(("name", "library"), [("bebop", "pyparrot"), ("ardrone", "av"), ("ros2", "rclpy")])
def test_it_lands_on_the_emulated_deck(name, library, tmp_path):
    pytest.importorskip(library)
    flight = alight.fly(name, {"sim.platform.motion": "straight"}, emulate=True, out=tmp_path)
    assert flight.outcome == "landed_on_pad"
    assert flight.truth.verdict != "crash"
    assert flight.truth.miss_m < 0.25
