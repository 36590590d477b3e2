import math
import random

import pytest

from alight.configs.settings import CameraSettings
from alight.frames import ZERO, Pose, conjugate, from_euler, from_rotation_vector, multiply
from alight.messages import PadFix, Sighting, Telemetry
from alight.runtime.preflight.rocking import judge_rocking, measure_mounting


def uneven(time):
    return 0.15 * (math.sin(5 * time) + math.sin(2.1 * time)), 0.15 * (
        math.sin(3.3 * time) + math.sin(7.4 * time)
    )


def rocked(rotation_deg=(0, 0, 0), delay=0.08, tilts=uneven, pad_turns=0.0):
    draw, mounting = random.Random(0), CameraSettings(rotation_deg=rotation_deg).body_from_camera.rotation

    def noisy(rotation):
        return multiply(rotation, from_rotation_vector([draw.gauss(0, 0.005) for _ in range(3)]))

    def view(time):
        world_from_camera = multiply(from_euler(*tilts(time), 1.0), mounting)
        camera_from_pad = multiply(
            conjugate(world_from_camera), from_euler(0, 0, -2 + pad_turns * math.sin(4 * time))
        )
        return PadFix(Pose((0, 0, 1), noisy(camera_from_pad)), 0, 0, 0, 0)

    telemetry = [Telemetry(n / 50, ZERO, ZERO, noisy(from_euler(*tilts(n / 50), 1.0))) for n in range(400)]
    return telemetry, [Sighting(n, n / 30 + delay, (), view(n / 30)) for n in range(240)]


@pytest.mark.parametrize(
    ("rotation_deg", "delay"), [((0, 0, 0), 0.04), ((0, -20, 90), 0.23), ((5, 0, -135), 0.6)]
)
def test_mounting_and_delay_are_recovered(rotation_deg, delay):
    found = measure_mounting(*rocked(rotation_deg, delay))
    assert found.rotation_deg == pytest.approx(rotation_deg, abs=1)
    assert found.delay == pytest.approx(delay, abs=0.006)


def test_a_camera_mounted_180_degrees_round_fails_with_the_setting_to_use():
    mounting, delay = judge_rocking(*rocked((0, 0, 180), 0.23), CameraSettings())
    assert (mounting.level, delay.level) == ("failure", "warning")
    assert mounting.detail.replace("-", "").endswith("camera.rotation_deg: [0, 0, 180]")
    assert delay.detail.endswith("camera.latency: 0.230")


def test_a_true_mission_passes():
    camera = CameraSettings(rotation_deg=(0, 0, 180))
    assert [each.level for each in judge_rocking(*rocked((0, 0, 180)), camera)] == ["ok", "ok"]


@pytest.mark.parametrize(
    ("evidence", "advice"),
    [
        (lambda: rocked(tilts=lambda time: (0, 0)), "too little motion"),
        (lambda: rocked(tilts=lambda time: (uneven(time)[0], 0)), "side to side"),
        (
            lambda: rocked(tilts=lambda time: (0.2 * math.sin(7 * time), 0.2 * math.cos(7 * time))),
            "less regularly",
        ),
        (lambda: rocked(pad_turns=0.6), "is the pad still"),
        (lambda: (rocked()[0], []), "seldom in view"),
        (lambda: ([], rocked()[1]), "seldom in view"),
    ],
)
def test_weak_evidence_is_never_a_pass(evidence, advice):
    (finding,) = judge_rocking(*evidence(), CameraSettings())
    assert finding.level == "failure"
    assert advice in finding.detail
