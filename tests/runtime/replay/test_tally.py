import numpy as np
import pytest

from alight.frames import Pose
from alight.messages import Sighting
from alight.runtime.replay.reading import Seen
from alight.runtime.replay.tally import Tally

MEDIAN_OF_CHI_3 = 1.538


def test_jitter_is_the_noise_and_not_the_motion_at_an_uneven_rate():
    random, tally = np.random.default_rng(0), Tally(gives_pose=True, continuous=True)
    for time in np.cumsum(random.uniform(0.01, 0.08, 3000)):
        position = np.array([3.0, -1.0, 0.5]) * time + random.normal(0, 0.002, 3)
        tally.add(time, Seen(Sighting(0, time), (), Pose(tuple(position)), None, 0.001))
    assert tally.figures().jitter_m == pytest.approx(0.002 * MEDIAN_OF_CHI_3, rel=0.05)
