import math
from dataclasses import replace

import numpy as np
import pytest

from alight.frames import norm
from alight.messages import Frame
from alight.perception.detector import apriltags
from alight.perception.tracker import Tracker
from alight.sim.exposure import Imaging
from alight.sim.projection import Projector
from alight.sim.renderer import Renderer
from benchmarks import perception_scenes as scenes
from benchmarks.perception_scenes import PAD, VGA, hover, view

HARSHEST = 2 if apriltags.__name__ == "pupil_apriltags" else 4
"""The projector is fitted to pupil-apriltags. The newer library in pyapriltags places edges more finely."""


def both(path, imaging, seed=0, true=VGA):
    """The tracker's fixes, and the projector's."""
    renderer, tracker = Renderer(true, PAD, imaging, seed), Tracker(VGA, PAD)
    tracked = [
        tracker.track(Frame(index, index / 30, renderer.render(at))).pad for index, at in enumerate(path)
    ]
    return tracked, list(map(Projector(true, VGA, PAD, imaging, seed).sight, path))


def shaken(exposure, index):
    def vibration(time):
        angle = 2.4 * index + math.tau * 80 * time
        return 0.0052 * math.cos(angle), 0.0052 * math.sin(angle), 0.0

    return replace(exposure, vibration=vibration)


CONDITIONS = {
    "clean": (Imaging(), lambda exposure, index: exposure),
    "murky": (
        Imaging(exposure_time=0.015, shadow=True, foreign_tags=True),
        lambda exposure, index: scenes.swung(exposure, min(index, 8), 0.3 * index),
    ),
    "shaky": (Imaging(readout_time=0.025), shaken),
}


@pytest.mark.parametrize(("imaging", "disturb"), CONDITIONS.values(), ids=CONDITIONS)
def test_errors_sigmas_and_dropouts_match_the_tracker(imaging, disturb):
    errors, sigmas, decoded = [], [], []
    for seed in range(3):
        descent = hover(np.geomspace(5, 0.12, 40).tolist(), seed, wander=0.4)
        path = [disturb(exposure, index) for index, exposure in enumerate(descent)]
        for exposure, *fixes in zip(path, *both(path, imaging, seed), strict=True):
            distance = norm(scenes.true_pose(exposure).position)
            errors.append([scenes.errors(fix, exposure) / (distance, distance, 1, 1) for fix in fixes])
            sigmas.append(scenes.sigmas(fixes[1]) / scenes.sigmas(fixes[0]))
            decoded.append([fix.decoded for fix in fixes])
    tracked, projected = np.median(errors, axis=0)
    ratios = np.array([projected / tracked, np.median(sigmas, axis=0)])
    assert 0.5 < ratios.min() <= ratios.max() < HARSHEST
    assert np.ptp(np.mean(decoded, axis=0)) < 0.1


def test_the_pad_comes_into_view_at_the_same_place():
    for height in (1.0, 4.0):
        path = [
            view(height, north=north, pad_yaw=0.5) for north in np.linspace(height + 0.8, height - 0.4, 25)
        ]
        tracked, projected = (fixes.count(None) for fixes in both(path, Imaging()))
        assert tracked > 3
        assert abs(tracked - projected) <= 2


def test_the_pad_comes_into_reach_at_a_like_height():
    path = [view(height, 1.0, 1.0, pad_yaw=0.5) for height in np.arange(14, 6, -0.25).tolist()]
    tracked, projected = (fixes.count(None) for fixes in both(path, Imaging()))
    assert tracked > 3
    assert abs(tracked - projected) <= 4


def test_a_wrong_calibration_misleads_both_alike():
    true = VGA.model_copy(
        update={"fx": VGA.fx * 1.01, "fy": VGA.fy * 1.01, "cx": VGA.cx + 1.6, "cy": VGA.cy - 1.2}
    )
    path = list(hover([2.0] * 10, 0))
    truth = np.array([scenes.true_pose(exposure).position for exposure in path])
    tracked, projected = (
        np.mean([fix.camera_from_pad.position for fix in fixes] - truth, axis=0)
        for fixes in both(path, Imaging(), true=true)
    )
    assert np.abs(tracked).min() > 0.004
    assert projected == pytest.approx(tracked, abs=0.003)
