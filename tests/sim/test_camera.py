import math

import numpy as np
import pytest

from alight.configs.loading import load_mission
from alight.frames import UP, conjugate, multiply, norm, rotate, to_rotation_vector
from alight.messages import Command
from alight.sim.world import STEP, World
from tests.sim.flying import HOVER, hold, hovering, put_over_deck

TRUE_MOUNT = {"sim.camera.mounting_error_deg": 0}


def shots(name, seconds, overrides=None):
    """Each shot that arrives, and when it was collected."""
    world, collected = World(load_mission(name, overrides), 1), []
    for step in range(round(seconds / STEP)):
        world.advance_to(step * STEP)
        if shot := world.camera.newest():
            collected.append((shot, world.time))
    return collected


def test_frames_come_at_30_hz_and_80_ms_late_give_or_take_10():
    collected = shots("road", 10)
    delays = np.array([shot.arrival_time - shot.time for shot, _ in collected])
    assert np.diff([shot.time for shot, _ in collected]) == pytest.approx(1 / 30)
    assert (delays.min(), delays.mean(), delays.max()) == pytest.approx((0.07, 0.08, 0.09), abs=0.001)
    assert all(-1e-6 <= time - shot.arrival_time < STEP for shot, time in collected)


def test_with_more_jitter_than_the_frame_period_frames_keep_their_order():
    arrived = [shot for shot, _ in shots("laggy", 10)]
    assert min(np.diff([shot.arrival_time for shot in arrived])) > 0
    assert set(np.diff([shot.index for shot in arrived])) > {1}
    assert all(0.2 <= shot.arrival_time - shot.time <= 0.301 for shot in arrived)


def test_blackouts_have_the_benchmarks_length_and_frequency():
    gaps = np.diff([shot.time for shot, _ in shots("murky", 200)]) - 1 / 30
    blackouts = gaps[gaps > 0.01]
    assert len(blackouts) == pytest.approx(200 / 2.5, rel=0.2)
    assert blackouts.min() > 0.16
    assert np.median(blackouts) == pytest.approx(0.6, abs=0.12)


def test_frame_numbers_do_not_tell_how_long_a_blackout_was():
    arrived = [shot for shot, _ in shots("murky", 20)]
    assert max(np.diff([shot.time for shot in arrived])) > 0.2
    assert [shot.index for shot in arrived] == list(range(len(arrived)))


def test_the_calibration_is_off_by_the_benchmarks_amounts():
    mission = load_mission("still")
    believed, camera = mission.camera.calibration, World(mission, 5).camera
    assert abs(camera.lens.fx / believed.fx - 1) == pytest.approx(0.01)
    assert math.hypot(camera.lens.cx - believed.cx, camera.lens.cy - believed.cy) == pytest.approx(2)
    error = multiply(conjugate(mission.camera.body_from_camera.rotation), camera.body_from_camera.rotation)
    assert math.degrees(norm((*to_rotation_vector(error)[:2], 0))) == pytest.approx(1)


def test_a_frame_shows_the_world_as_it_was_when_exposed():
    world = hovering(overrides=TRUE_MOUNT)
    states = hold(world, Command((8.0, 0.0)), 4)
    shot = world.camera.newest()
    lenses = [state.world_from_body.apply((0.0, 0.0, -0.05))[0] for state in states]
    then = np.interp(shot.time, [state.time for state in states], lenses)
    assert world.camera.exposure(shot).world_from_camera.position[0] == pytest.approx(then, abs=1e-4)
    assert lenses[-1] - then > 0.4


@pytest.mark.parametrize("levelled", [False, True])
def test_only_a_levelled_camera_looks_straight_down_from_a_leaning_vehicle(levelled):
    world = hovering(overrides={**TRUE_MOUNT, "sim.camera.levelled": levelled})
    hold(world, Command(acceleration=(4.0, 0.0)), 1)
    axis = rotate(world.camera.exposure(world.camera.newest()).world_from_camera.rotation, UP)
    assert axis[0] == pytest.approx(0 if levelled else -math.sin(math.atan(4 / 9.81)), abs=0.01)
    assert world.capabilities.camera_levelled is levelled


@pytest.mark.parametrize(("gap", "aside", "seen"), [(5.5, 0, True), (6.2, 0, False), (2, 3.5, False)])
def test_the_clock_starts_when_the_landing_point_is_in_the_image_within_6_m(gap, aside, seen):
    world = hovering(overrides={"search.centre": [50, 0]})
    put_over_deck(world, gap, aside)
    hold(world, HOVER, 0.2)
    assert (world.referee.first_seen is not None) is seen
