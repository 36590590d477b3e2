import json
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from alight.cli.app import build_app
from alight.configs.calibration import StoredCalibration
from alight.configs.loading import load_stored
from alight.configs.pad import StoredPad
from alight.perception.layout import draw_pad
from tests.runtime.calibrating.views import FISHEYE, NARROW, WIDE, charuco, chessboard, waved
from tests.vehicles.footage.clips import write_video

CHESSBOARD = ("--chessboard", "9x6")


def pad_picture(name):
    pad = load_stored(StoredPad, name)
    return draw_pad(pad, 1000 / max(pad.size))


@cache
def chessboard_views():
    return list(waved(chessboard(), NARROW, 12))


def save(folder, images):
    folder.mkdir()
    for index, image in enumerate(images):
        cv2.imwrite(str(folder / f"{index}.bmp"), image)
    return folder


def run(source, *options):
    out = source.parent / "camera.yaml"
    result = CliRunner().invoke(
        build_app(), ["calibrate", str(source), "--out", str(out), "--json", *options]
    )
    assert out.exists() == (result.exit_code == 0), result.output
    return result, load_stored(StoredCalibration, out) if out.exists() else None


def assert_recovered(found, true):
    assert (found.fx, found.fy) == pytest.approx((true.fx, true.fy), rel=0.005)
    assert (found.cx, found.cy) == pytest.approx((true.cx, true.cy), abs=2)
    assert found.model == true.model


@pytest.mark.slow
@pytest.mark.parametrize("camera", [NARROW, WIDE, FISHEYE], ids=["narrow", "wide", "fisheye"])
@pytest.mark.parametrize("target", ["a4", "deck-1m", "chessboard", "charuco"])
def test_recovers_the_focal_length_within_half_a_percent(tmp_path, camera, target):
    boards = {"chessboard": (chessboard(), CHESSBOARD), "charuco": (charuco(), ("--charuco", "8x6"))}
    picture, options = boards.get(target) or (pad_picture(target), ())
    result, found = run(save(tmp_path / "views", waved(picture, camera, 24)), *options)
    assert result.exit_code == 0, result.output
    assert_recovered(found, camera)


def test_a_video_of_the_pad_with_pauses_gives_varied_views(tmp_path):
    views = list(waved(pad_picture("deck-50cm"), WIDE, 10))
    result, found = run(write_video(tmp_path / "a.mp4", [views[0]] * 5 + views))
    figures = json.loads(result.stdout)
    assert_recovered(found, WIDE)
    assert (figures["views_found"], figures["views_used"]) == (15, 10)
    assert figures["error_px"] < 0.2 and 0.4 < figures["coverage"] < 0.9


@pytest.mark.slow
def test_a_charuco_boards_dictionary_pattern_and_orientation_are_recognised(tmp_path):
    picture = charuco((7, 6), 0.55, cv2.aruco.DICT_4X4_50, legacy=True)
    _, found = run(save(tmp_path / "views", waved(picture, NARROW, 12)), "--charuco", "6x7")
    assert_recovered(found, NARROW)


def test_photos_that_a_phone_turned_and_a_bent_one_do_no_harm(tmp_path):
    views = chessboard_views()
    bent = np.array([np.roll(row, round(3 * np.sin(index / 25))) for index, row in enumerate(views[3])])
    folder = save(tmp_path / "views", [*views[:3], bent])
    for index, view in enumerate(views[4:], start=4):
        exif = Image.Exif()
        exif[0x0112] = (3, 6, 8)[index % 3]
        Image.fromarray(view).save(folder / f"{index}.jpg", quality=95, exif=exif)
    result, found = run(folder, *CHESSBOARD)
    assert_recovered(found, NARROW)
    assert json.loads(result.stdout)["views_used"] == 11


@pytest.mark.parametrize(
    ("views", "options", "cause"),
    [
        (lambda: chessboard_views()[:2], ("--chessboard", "10x7"), "10×7 inner corners (11×8 squares)"),
        (lambda: chessboard_views()[:2] * 5, CHESSBOARD, "only 2 different views"),
        (lambda: waved(chessboard(), NARROW, 10, tilt=0), CHESSBOARD, "same tilt"),
        (lambda: waved(chessboard(), NARROW, 10, spread=0, distance=1.5), CHESSBOARD, "covered only"),
        (lambda: waved(pad_picture("deck-1m"), NARROW, 8), ("--pad", "a4"), "the target is the one named"),
    ],
)
def test_poor_footage_is_refused_with_advice(tmp_path, views, options, cause):
    result, _ = run(save(tmp_path / "views", views()), *options)
    assert result.exit_code == 1
    assert cause in result.stderr


def test_a_photo_of_another_size_is_left_out(tmp_path):
    views = chessboard_views()
    result, found = run(save(tmp_path / "views", [cv2.resize(views[0], (800, 600)), *views[1:]]), *CHESSBOARD)
    assert_recovered(found, NARROW)
    assert "800×600 were left out" in result.stderr
