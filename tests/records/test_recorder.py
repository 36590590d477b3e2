import os
import threading

import av
import numpy as np
import pytest

from alight.configs.loading import load_mission
from alight.messages import Capabilities, Decision, Frame, Observation, Outcome, Sighting, Tag
from alight.records.log.reader import open_log
from alight.records.log.topics import Finish
from alight.records.recorder import WAITING_TICKS, Recorder
from alight.runtime.flight_records import start_of

MISSION = load_mission("still")
TAG = Tag(5, ((200.0, 300.0), (400.0, 300.0), (400.0, 100.0), (200.0, 100.0)))
FINISH = Finish(Outcome.FAILED, "a test")


def recorder_in(folder, kind="simulated", video=None):
    start = start_of(MISSION, Capabilities(), 0, kind)
    return Recorder(folder / "flight.mcap", start, MISSION.camera.calibration, video)


def film(recorder, times):
    for index, time in enumerate(times):
        frame = Frame(index, time, np.full((480, 640), 100 + index, np.uint8))
        recorder(
            Observation(time, sighting=Sighting(index, time, (TAG,))),
            Decision("airborne.explore"),
            frame,
            None,
        )
    assert not recorder.close(FINISH)


def test_two_frames_a_second_are_kept(tmp_path):
    film(recorder_in(tmp_path), np.arange(16) / 8)
    kept = [(frame.index, frame.arrival_time, frame.image.mean()) for frame in open_log(tmp_path).frames()]
    assert kept == [(index, index / 8, 100 + index) for index in (0, 4, 8, 12)]


def test_the_video_keeps_every_frame_at_its_own_time_with_the_tags_and_mode_drawn(tmp_path):
    times = [0.0, 0.033, 0.1, 0.9, 0.933]
    film(recorder_in(tmp_path, video=tmp_path / "flight.mp4"), times)
    with av.open(tmp_path / "flight.mp4") as video:
        assert video.streams.video[0].codec.name == "h264"
        frames = [
            (frame.time, frame.to_ndarray(format="rgb24").astype(int)) for frame in video.decode(video=0)
        ]
    assert [time for time, _ in frames] == pytest.approx(times, abs=0.001)
    red, green, _ = frames[0][1][300, 300]
    assert green > red + 60
    assert frames[0][1][:22, :100].max() > 200
    assert len(list(open_log(tmp_path).frames())) == len(times)


def test_a_stalled_disk_never_holds_up_a_real_flight(tmp_path, monkeypatch):
    recorder, disk_back = recorder_in(tmp_path, "real"), threading.Event()
    monkeypatch.setattr("mcap.writer.Writer.flush", lambda _: disk_back.wait())
    for tick in range(2 * WAITING_TICKS):
        recorder(Observation(tick * 0.02), Decision("preflight"), None, None)
    disk_back.set()
    [warning] = recorder.close(FINISH)
    kept = len(list(open_log(tmp_path).ticks()))
    assert kept <= WAITING_TICKS + 1
    assert f"lacks {2 * WAITING_TICKS - kept} entries" in warning
    assert open_log(tmp_path).ending().warnings == (warning,)


def test_the_log_reaches_the_disk_when_the_loop_hangs(tmp_path, monkeypatch):
    recorder, synced = recorder_in(tmp_path, "real"), threading.Event()
    for tick in range(3):
        recorder(Observation(tick * 0.02), Decision("preflight"), None, None)
    monkeypatch.setattr(os, "fsync", lambda _: len(list(open_log(tmp_path).ticks())) == 3 and synced.set())
    assert synced.wait(30)
    recorder.close(FINISH)
