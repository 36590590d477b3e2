"""The estimator against closed-form flights: a swaying vehicle over a pad whose motion is known exactly."""

import cmath
import math
import random
from dataclasses import replace

import pytest

from alight.configs.settings import CameraSettings
from alight.frames import Pose, add, from_euler, horizontal, scale, spatial, subtract
from alight.messages import PadFix, Sighting, Telemetry
from alight.perception.motion.frame_clock import FrameClock
from alight.perception.motion.odometry import Odometry
from alight.perception.motion.pad_estimator import PadEstimator

CAMERA = CameraSettings()


def circling(time):
    angle = 0.42 * time
    return Pose(spatial(10 * cmath.exp(1j * angle), 0.5), from_euler(0, 0, angle + 1.0))


def heaving(time):
    return Pose((3 * time, 0.0, 0.5 * math.sin(1.3 * time)), from_euler(0.15 * math.sin(time), 0, 0.4))


def rate_of(motion, time):
    return scale(subtract(motion(time + 1e-4).position, motion(time - 1e-4).position), 5e3)


def watch(
    pad_at, seconds=6.0, delay=0.08, sway=0.1, spoil=lambda time, fix: fix, report=lambda sample: sample
):
    def vehicle_at(time):
        attitude = from_euler(
            sway * math.sin(3 * time), sway * math.cos(2.3 * time), 2 * sway * math.sin(4 * time)
        )
        return Pose(add(pad_at(time).position, (0.2, 0.0, 1.5)), attitude)

    noise, odometry = random.Random(0), Odometry()
    estimator = PadEstimator(CAMERA, odometry, 0.02)
    for tick in range(round(seconds * 50) + 1):
        time = tick / 50
        pose = vehicle_at(time)
        sample = Telemetry(
            time, pose.position, rate_of(vehicle_at, time), pose.rotation, armed=True, landed=False
        )
        odometry.add(report(sample))
        if tick % 2 == 0 and time > 1:
            exact = (vehicle_at(time - delay) @ CAMERA.body_from_camera).inverse() @ pad_at(time - delay)
            seen = replace(exact, position=tuple(part + noise.gauss(0, 0.002) for part in exact.position))
            estimator.add(Sighting(tick // 2, time, (), spoil(time, PadFix(seen, 0.002, 0.002, 0.01, 0.002))))
    return estimator


def test_a_turn_is_followed_through_a_second_without_sightings():
    estimate = watch(circling).estimate(7.0)
    assert estimate.position == pytest.approx(circling(7.0).position, abs=0.05)
    assert estimate.velocity == pytest.approx(rate_of(circling, 7.0), abs=0.06)
    assert abs(horizontal(estimate.acceleration)) == pytest.approx(10 * 0.42**2, abs=0.1)


def test_heave_is_followed():
    estimate = watch(heaving).estimate(6.0)
    assert estimate.position[2] == pytest.approx(heaving(6.0).position[2], abs=0.02)
    assert estimate.velocity[2] == pytest.approx(rate_of(heaving, 6.0)[2], abs=0.1)


@pytest.mark.parametrize("delay", [0.0, 0.08, 0.23, 0.5])
def test_the_video_delay_is_found_whatever_was_stated(delay):
    estimator = watch(circling, delay=delay)
    assert estimator.delay_settled
    assert estimator.delay.seconds == pytest.approx(delay, abs=0.01)
    assert estimator.estimate(6.0).position == pytest.approx(circling(6.0).position, abs=0.05)


def test_the_delay_stays_in_doubt_while_the_vehicle_holds_steady():
    assert not watch(lambda time: Pose((2 * time, 0.0, 0.0)), delay=0.3, sway=0.0).delay_settled


def test_outliers_leave_the_track_alone():
    def spoil(time, fix):
        wrong = replace(fix.camera_from_pad, position=add(fix.camera_from_pad.position, (0.8, 0.0, 0.0)))
        return replace(fix, camera_from_pad=wrong) if time > 5.75 or round(time * 25) % 7 == 0 else fix

    assert watch(circling, spoil=spoil).estimate(6.0).position == pytest.approx(
        circling(6.0).position, abs=0.03
    )


def test_a_rough_picture_is_not_taken_for_a_manoeuvre():
    noise = random.Random(1)

    def shake(_time, fix):
        jolt = (noise.gauss(0, 0.02), noise.gauss(0, 0.02), 0.0)
        return replace(fix, camera_from_pad=Pose(jolt) @ fix.camera_from_pad)

    estimates = [
        watch(heaving, seconds, spoil=shake).estimate(seconds) for seconds in (3, 3.6, 4.2, 4.8, 5.4, 6)
    ]
    assert max(estimate.manoeuvring for estimate in estimates) < 0.22


def test_alignment_alone_never_acquires_the_pad():
    assert watch(circling, spoil=lambda time, fix: replace(fix, decoded=False)).estimate(6.0) is None


@pytest.mark.parametrize("announced", [0, 1])
def test_a_jump_of_the_vehicles_estimate_does_not_move_the_pad(announced):
    def report(sample):
        jumped = replace(sample, position=add(sample.position, (3.0, -2.0, 1.0)), reset_count=announced)
        return jumped if sample.time > 5.9 else sample

    estimate = watch(circling, report=report).estimate(6.0)
    assert estimate.position == pytest.approx(circling(6.0).position, abs=0.03)


def test_telemetry_that_is_not_finite_or_not_new_is_dropped():
    odometry, good = Odometry(), Telemetry(1.0, (0, 0, 1), (0, 0, 0), (1, 0, 0, 0))
    assert odometry.add(good)
    assert not odometry.add(good)
    assert not odometry.add(replace(good, time=2.0, velocity=(math.nan, 0, 0)))
    assert not odometry.add(replace(good, time=2.0, world_from_body=(0, 0, 0, 0)))


def test_the_frame_clock_removes_most_of_the_jitter():
    clock, noise = FrameClock(), random.Random(2)
    errors = [
        clock.steady_time(frame, frame / 25 + noise.uniform(-0.05, 0.05)) - frame / 25 for frame in range(600)
    ]
    assert math.sqrt(sum(error**2 for error in errors[100:]) / 500) < 0.05 / math.sqrt(3) / 3


def test_the_frame_clock_keeps_time_across_frames_that_were_lost_unnumbered():
    clock, noise = FrameClock(), random.Random(3)
    exposures = [frame / 30 for frame in range(200) if not 100 <= frame < 109]
    errors = [
        clock.steady_time(n, time + noise.uniform(-0.01, 0.01)) - time for n, time in enumerate(exposures)
    ]
    assert max(map(abs, errors[100:])) < 0.004


def test_the_frame_clock_follows_a_camera_that_slows_down():
    clock = FrameClock()
    times = [frame / 30 for frame in range(100)] + [3.3 + frame / 10 for frame in range(1, 60)]
    steady = [clock.steady_time(frame, time) for frame, time in enumerate(times)]
    assert steady[-20:] == pytest.approx(times[-20:], abs=0.002)
    assert clock.doubt < 0.005
