"""CPU time for a frame: the tracker beside the stock detector and cv2.aruco, on the same frames in turn."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
from perception_scenes import FRAME_RATE, PAD, camera_of, hover, view

from alight.configs.calibration import Calibration
from alight.messages import Frame
from alight.perception.camera import Image
from alight.perception.detector import StockDetector
from alight.perception.tracker import Tracker
from alight.records.video import VideoWriter
from alight.sim.exposure import Imaging
from alight.sim.renderer import Renderer

SENSORS = ((640, 480), (1280, 720), (1920, 1080))
BATCH, PEER_FRAMES_PER_BATCH = 20, 2
VIDEO_PASSES = 5


@cache
def peers() -> dict[str, Callable[[Image], list[int]]]:
    """Each gives ids only. Only the tracker is charged for a pose."""
    full, half = StockDetector(quad_decimate=1.0), StockDetector(quad_decimate=2.0)
    aruco = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11))
    return {
        "Stock, full": lambda image: [tag.tag_id for tag in full.detect(image)],
        "Stock, half": lambda image: [tag.tag_id for tag in half.detect(image)],
        "cv2.aruco": lambda image: (
            [] if (ids := aruco.detectMarkers(image)[1]) is None else list(ids.ravel())
        ),
    }


def _spent(work: Callable, inputs: list) -> float:
    """Milliseconds for each input."""
    start = time.process_time()
    for item in inputs:
        work(item)
    return (time.process_time() - start) / len(inputs) * 1000


def _descent(calibration: Calibration, frames: int) -> list[Image]:
    renderer = Renderer(calibration, PAD, Imaging(), 0)
    return [renderer.render(exposure) for exposure in hover(np.geomspace(5, 0.15, frames).tolist(), 0)]


def _bare_ground(calibration: Calibration, frames: int) -> list[Image]:
    renderer = Renderer(calibration, PAD, Imaging(), 0)
    return [renderer.render(view(4.0, 30 + index * 0.2, velocity=(6.0, 0, 0))) for index in range(frames)]


def _race(calibration: Calibration, images: list[Image]) -> list[float]:
    """The tracker's time, then each peer's. The peers have no memory, so they get a sample of the frames."""
    tracker, times = Tracker(calibration, PAD), []
    frames = [Frame(index, index / FRAME_RATE, image) for index, image in enumerate(images)]
    for start in range(0, len(frames), BATCH):
        sample = images[start : start + BATCH : BATCH // PEER_FRAMES_PER_BATCH]
        ours = _spent(tracker.track, frames[start : start + BATCH])
        times.append([ours, *(_spent(peer, sample) for peer in peers().values())])
    return np.mean(times, axis=0).tolist()


def _row(job: str, calibration: Calibration, ours: float, *theirs: float) -> list[str]:
    size = f"{calibration.width}×{calibration.height}"
    return [job, size, f"{ours:.2f}", *(f"{spent:.1f} ({spent / ours:.1f}×)" for spent in theirs)]


def _replay_seconds(images: list[Image], calibration: Calibration, video: Path) -> float:
    with VideoWriter(video) as writer:
        for index, image in enumerate(images):
            writer.write(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR), index / FRAME_RATE)
    camera = video.with_suffix(".yaml")
    camera.write_text(calibration.model_dump_json())
    command = [
        sys.executable,
        "-m",
        "alight",
        "replay",
        video,
        "--camera",
        camera,
        "--pad",
        "deck-1m",
        "--json",
    ]
    before = os.times()
    subprocess.run([*command, "--out", video.with_suffix("")], check=True, stdout=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - sum(before[2:4])


def _through_the_command(calibration: Calibration, images: list[Image]) -> tuple[float, float, list[float]]:
    """Start-up seconds, then decoding, and the whole of the command's and each peer's time for a frame."""
    down_and_up = [image for lap in range(VIDEO_PASSES) for image in images[:: (-1) ** lap]]
    with tempfile.TemporaryDirectory() as folder:
        start_up = _replay_seconds(images[:BATCH], calibration, Path(folder, "short.mp4"))
        whole = _replay_seconds(down_and_up, calibration, Path(folder, "long.mp4"))
        start, sample = time.process_time(), []
        with av.open(Path(folder, "long.mp4")) as container:
            for index, picture in enumerate(container.decode(video=0)):
                grey = picture.to_ndarray(format="gray")
                sample += [grey] * (index % (len(down_and_up) // 20) == 0)
        decoding = (time.process_time() - start) / len(down_and_up) * 1000
    ours = (whole - start_up) / (len(down_and_up) - BATCH) * 1000
    return start_up, decoding, [ours, *(decoding + _spent(peer, sample) for peer in peers().values())]


def speed_rows(frames: int) -> Iterator[list[str]]:
    yield ["Job", "Frame", "alight, ms", *peers()]
    for sensor in SENSORS:
        calibration = camera_of(*sensor)
        descent = _descent(calibration, frames)
        _race(calibration, descent[:BATCH])
        yield _row("Tracking", calibration, *_race(calibration, descent))
        yield _row("Searching", calibration, *_race(calibration, _bare_ground(calibration, frames)))
        start_up, decoding, times = _through_the_command(calibration, descent)
        yield _row(
            f"`alight replay` ({decoding:.1f} ms decoding, {start_up:.1f} s start-up)", calibration, *times
        )
