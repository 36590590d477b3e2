import csv
import json
import math
import tracemalloc
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

import alight
from alight.cli.app import build_app
from alight.configs.calibration import StoredCalibration
from alight.configs.loading import load_stored
from alight.configs.pad import StoredPad
from alight.frames import BODY_FROM_DOWNWARD_CAMERA, Pose, from_euler, multiply, norm, rotate
from alight.perception.detector import StockDetector
from alight.sim.exposure import Exposure, Imaging
from alight.sim.renderer import Renderer
from alight.vehicles.footage.footage import Footage, Picture
from tests.vehicles.footage.clips import BagWriter, write_video

CAMERA, PAD = "wide-vga", "deck-1m"
WITH_POSE = ("--camera", CAMERA, "--pad", PAD)
COUNT, BLANK = 24, range(10, 15)
WORLD_FROM_PAD = Pose((0.0, 0.0, 0.5))


def world_from_camera(index):
    attitude = from_euler(0.1, -0.05, 0.02 * index)
    return Pose((0.3 - 0.02 * index, 0.1, 2.5 - 0.03 * index), multiply(attitude, BODY_FROM_DOWNWARD_CAMERA))


def truth(index):
    return world_from_camera(index).inverse() @ WORLD_FROM_PAD


@pytest.fixture(scope="module")
def images():
    renderer = Renderer(load_stored(StoredCalibration, CAMERA), load_stored(StoredPad, PAD), Imaging(), 0)
    away = Pose((50.0, 0.0, 0.5))
    return [
        renderer.render(Exposure(world_from_camera(index), away if index in BLANK else WORLD_FROM_PAD))
        for index in range(COUNT)
    ]


@pytest.fixture(scope="module")
def clip(images, tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("clip") / "clip.mkv", images)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(build_app(), ["replay", *map(str, arguments)])


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_video_gives_the_true_poses_and_its_figures(clip):
    result = run(clip, *WITH_POSE, "--out", "out", "--json", "--video")
    assert result.exit_code == 0
    assert result.stdout == Path("out/frames.jsonl").read_text()
    for index, record in enumerate(records(result)):
        assert (record["frame"], record["time_s"]) == pytest.approx((index, index / 25))
        assert (record["pad"] is None) == (index in BLANK)
        if record["pad"]:
            assert record["pad"]["position_m"] == pytest.approx(truth(index).position, abs=0.025)
            assert abs(np.dot(record["pad"]["quaternion_wxyz"], truth(index).rotation)) > math.cos(0.025)
    summary = json.loads(Path("out/summary.json").read_text())
    assert summary["detection_rate"] == pytest.approx(19 / 24)
    assert summary["longest_gaps"] == [pytest.approx({"start_s": 0.4, "duration_s": 0.2, "frames": 5})]
    assert summary["furthest_m"] == pytest.approx(norm(truth(0).position), abs=0.01)
    rows = list(csv.DictReader(Path("out/frames.csv").read_text().splitlines()))
    assert (float(rows[0]["z_m"]), rows[10]["z_m"]) == (records(result)[0]["pad"]["position_m"][2], "")
    assert "79.2%" in Path("out/report.html").read_text()
    with av.open("out/annotated.mp4") as video:
        assert [frame.time for frame in video.decode()] == pytest.approx(np.arange(COUNT) / 25)


@pytest.mark.parametrize(
    ("options", "missing"), [(("--pad", PAD), "--camera"), (("--camera", CAMERA), "--pad")]
)
def test_tags_are_listed_without_a_pose_and_it_says_why(images, options, missing):
    cv2.imwrite("one.png", images[0])
    result = run("one.png", *options, "--json")
    (record,) = records(result)
    assert (record["file"], record["pad"], result.exit_code) == ("one.png", None, 0)
    assert {tag["id"] for tag in record["tags"]} >= set(range(8))
    assert missing in result.stderr


def test_tag_size_gives_each_tags_pose(images):
    cv2.imwrite("one.png", images[-1])
    (record,) = records(run("one.png", "--camera", CAMERA, "--tag-size", "32cm", "--json"))
    assert record["tags"][0]["position_m"] == pytest.approx(truth(COUNT - 1).apply((-0.3, 0.3, 0)), abs=0.04)
    assert record["pad"]["tag"] in range(4)


def test_another_resolution_is_rescaled_and_another_shape_refused(images):
    cv2.imwrite("large.png", cv2.resize(images[0], (1280, 960)))
    cv2.imwrite("cropped.png", images[0][60:420])
    (record,) = records(run("large.png", *WITH_POSE, "--json"))
    assert record["pad"]["position_m"] == pytest.approx(truth(0).position, abs=0.01)
    refused = run("cropped.png", *WITH_POSE, "--out", "out")
    assert (refused.exit_code, Path("out").exists()) == (2, False)
    assert "640×480" in refused.stderr and "640×360" in refused.stderr


@pytest.mark.parametrize(("rotation", "sign"), [(-90, 1), (90, -1)])
def test_a_portrait_flag_turns_the_calibration_with_the_picture(images, rotation, sign):
    (record,) = records(
        run(write_video(Path("phone.mp4"), images[:1], rotation=rotation), *WITH_POSE, "--json")
    )
    x, y, z = truth(0).position
    assert record["pad"]["position_m"] == pytest.approx((-sign * y, sign * x, z), abs=0.01)


def test_a_repeated_picture_still_shows_the_pad(images):
    Path("frames").mkdir()
    for index in range(3):
        cv2.imwrite(f"frames/{index}.png", images[0])
    first, _, last = alight.replay("frames", CAMERA, PAD, fps=30)
    assert (last["frame"], last["pad"], last["repeated"]) == (2, first["pad"], True)


def test_a_bag_brings_its_own_calibration(images, tmp_path):
    bag = BagWriter("ros1")
    bag.add_camera_info("/camera_info", 640, 480, 355.56)
    bag.add_image("/image", 0, images[0], "mono8")
    (record,) = alight.replay(bag.write(tmp_path), pad=PAD)
    assert record["pad"]["position_m"] == pytest.approx(truth(0).position, abs=0.02)


def test_a_truncated_video_gives_its_frames_and_fails(clip):
    Path("cut.mkv").write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    result = run("cut.mkv", *WITH_POSE, "--json")
    assert result.exit_code == 1
    assert f"breaks off after {len(records(result))} frames" in result.stderr


def test_an_earlier_result_is_never_overwritten(clip):
    first, second = (alight.replay(clip, CAMERA, PAD, out="out") for _ in range(2))
    assert second.folder.parent == first.folder
    assert list(first) == list(second)


@pytest.mark.parametrize(
    ("change", "options", "difference"),
    [
        (lambda frames: None, (), None),
        (lambda frames: frames[3]["pad"].update(position_m=[0, 0, 2]), (), "frame 3 (0.12 s): the pad moved"),
        (lambda frames: frames[3]["pad"].update(position_m=[0, 0, 2]), ("--tolerance", "position=1"), None),
        (lambda frames: frames[3]["pad"].update(quaternion_wxyz=[1, 0, 0, 0]), (), "turned"),
        (lambda frames: frames[3].update(pad=None), (), "none was expected"),
        (lambda frames: frames[3].update(pad=None), ("--tolerance", "frames=0.05"), None),
        (lambda frames: frames[11].update(pad=frames[3]["pad"]), (), "lost"),
        (lambda frames: frames[3]["tags"][0].update(id=99), (), "99"),
        (lambda frames: frames[3]["tags"][0]["corners"].reverse(), (), "a corner"),
        (lambda frames: frames[3]["tags"].pop(), (), None),
        (lambda frames: frames.pop(), ("--tolerance", "frames=0.5"), "24 frames, and 23 were expected"),
    ],
)
def test_expect_sets_the_exit_status(clip, change, options, difference):
    frames = list(alight.replay(clip, CAMERA, PAD))
    change(frames)
    Path("expected.jsonl").write_text("\n\n".join(map(json.dumps, frames)), "utf-8-sig", newline="\r\n")
    result = run(clip, *WITH_POSE, "--expect", "expected.jsonl", *options)
    assert result.exit_code == (difference is not None)
    assert (difference or "") in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--pad", PAD, "--tag-size", "0.1"), "neither"),
        (("--tag-size", "160"), "metres"),
        (("--fps", "nan"), "--fps"),
        (("--topic", "/image"), "does not apply"),
        (("--family", "qr"), "tag36h11"),
        (("--camera", "nowhere.yaml"), "nowhere.yaml"),
        (("--expect", "nowhere.jsonl"), "nowhere.jsonl"),
        (("--expect", __file__), "line 1"),
        (("--verify",), "not an alight flight log"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(clip, tmp_path, options, cause):
    result = run(clip, *options)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.stderr


def test_memory_does_not_grow_with_pictures():
    class Noise(Footage):
        def _read(self):
            for index in range(self.length):
                yield Picture(index, index / 30, np.full((48, 64), index % 256, np.uint8))

    def peak(length):
        footage = Noise(Path("noise"))
        footage.length = length
        tracemalloc.start()
        alight.replay(footage)
        bytes_held = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return bytes_held

    peak(2)
    assert peak(1500) - peak(500) < 1000 * 400


@pytest.mark.slow
def test_a_flights_log_is_replayed_and_verified():
    flight = alight.fly("rover", video=True, out="flight")
    assert alight.replay("flight").figures.detection_rate > 0.3
    (verdict,) = records(run(flight.log, "--verify", "--json"))
    assert verdict["verified"] and verdict["ticks"] > 100


@pytest.mark.slow
def test_real_photos_give_what_the_stock_detector_finds_and_no_wrong_id(shared_data):
    room = shared_data / "photos/room"
    listed = {name: set(map(int, ids)) for name, *ids in map(str.split, (room / "groundtruth.txt").open())}
    found = {record["file"]: {tag["id"] for tag in record["tags"]} for record in alight.replay(room)}
    stock = StockDetector(families="tag36h11", quad_decimate=1)
    assert len(found) == 36
    for name, ids in found.items():
        assert {tag.tag_id for tag in stock.detect(cv2.imread(str(room / name), 0))} <= ids <= listed[name]


@pytest.mark.parametrize("angle", [-60, -30, 0, 30, 60])
def test_real_photos_give_their_known_rotation(shared_data, angle):
    Path("camera.yaml").write_text("{width: 1056, height: 792, fx: 329.873, fy: 332.946, cx: 528, cy: 396}")
    photo = shared_data / f"photos/duckietown/test_image_rotation_{angle}.png"
    (record,) = alight.replay(photo, "camera.yaml", tag_size=0.065)
    x, _, z = rotate(record["pad"]["quaternion_wxyz"], (0, 0, -1))
    assert record["pad"]["tag"] == 76
    assert math.degrees(math.atan2(-x, z)) == pytest.approx(angle, abs=5)
