import av
import cv2
import numpy as np
import pytest

from alight.errors import InputError
from alight.vehicles.footage.opening import open_footage
from tests.vehicles.footage.clips import write_video

INDEX_FIRST = {"movflags": "faststart"}


def noise(count, shape=(72, 100)):
    return list(np.random.default_rng(1).integers(0, 255, (count, *shape), np.uint8))


def read(path, **options):
    footage = open_footage(path, **options)
    return list(footage.pictures()), footage.faults


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "libx264"),
        ("a b: 1.MOV", "libx264"),
        ("a.mkv", "libx264"),
        ("a.avi", "mjpeg"),
        ("a.avi", "libx264"),
        ("a.h264", "libx264"),
        ("a.ts", "libx264"),
    ],
)
def test_reads_every_frame_in_order(tmp_path, name, codec):
    images = [np.full((72, 100), 20 + 10 * index, np.uint8) for index in range(20)]
    pictures, faults = read(write_video(tmp_path / name, images, codec=codec))
    assert [picture.time for picture in pictures] == pytest.approx(np.arange(20) / 25)
    assert np.all(np.diff([picture.image.mean() for picture in pictures]) > 5)
    assert pictures[0].image.shape == (72, 100)
    assert faults == []


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_rate_keeps_its_times(tmp_path, name):
    times = [0, 0.033, 0.05, 0.4, 0.417, 1.5, 1.6]
    pictures, faults = read(write_video(tmp_path / name, noise(7), times))
    assert [picture.time for picture in pictures] == pytest.approx(times)
    assert faults == []


def test_a_stated_rate_replaces_the_files(tmp_path):
    pictures, _ = read(write_video(tmp_path / "a.h264", noise(3)), fps=10)
    assert [picture.time for picture in pictures] == pytest.approx([0, 0.1, 0.2])


@pytest.mark.parametrize("rotation", [90, 180, -90])
def test_the_rotation_flag_turns_pictures_as_opencv_does(tmp_path, rotation):
    path = write_video(tmp_path / "a.mp4", noise(1), rotation=rotation)
    (picture,), _ = read(path)
    played = cv2.VideoCapture(str(path)).read()[1][..., 0]
    assert np.corrcoef(picture.image.ravel(), played.ravel())[0, 1] > 0.99
    assert picture.turns


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "mjpeg"), ("a.h264", "libx264")]
)
@pytest.mark.parametrize("share", [0.5, 0.9])
def test_a_truncated_video_gives_what_is_there_and_says_where_it_broke(tmp_path, name, codec, share):
    path = write_video(tmp_path / name, noise(50), codec=codec, options=INDEX_FIRST)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    pictures, faults = read(path)
    assert 50 * share - 6 <= len(pictures) < 50
    assert " s" in faults[-1]


def test_a_cut_mp4_without_its_index_names_the_cause(tmp_path):
    path = write_video(tmp_path / "a.mp4", noise(20))
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(InputError, match="before its index was written"):
        read(path)


@pytest.mark.parametrize("name", ["notes.txt", "a.mp4", "list.ffconcat"])
def test_text_and_playlists_are_not_video(tmp_path, name):
    write_video(tmp_path / "real.mp4", noise(2))
    (tmp_path / name).write_text("ffconcat version 1.0\n" + "file real.mp4\n" * 200)
    with pytest.raises(InputError, match="not a video"):
        read(tmp_path / name)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.h264"])
def test_damage_anywhere_gives_pictures_or_one_error(tmp_path, name):
    whole = write_video(tmp_path / name, noise(10, (32, 32))).read_bytes()
    random, outcomes = np.random.default_rng(2), []
    for start in random.integers(0, len(whole) - 40, 30):
        (tmp_path / name).write_bytes(whole[:start] + random.bytes(40) + whole[start + 40 :])
        try:
            outcomes.append(len(read(tmp_path / name)[0]))
        except InputError:
            outcomes.append(0)
    assert np.median(outcomes) >= 5


@pytest.mark.parametrize("name", ["a.mov", "a.mkv"])
def test_a_phones_ten_bit_video_with_longer_sound_is_whole(tmp_path, name):
    with av.open(str(tmp_path / name), "w") as container:
        sound = container.add_stream("aac", rate=8000, layout="mono")
        video = container.add_stream("libx265", rate=30, options={"x265-params": "log-level=none:pools=none"})
        video.width, video.height, video.pix_fmt = 100, 72, "yuv420p10le"
        for level in range(50, 200, 30):
            container.mux(
                video.encode(av.VideoFrame.from_ndarray(np.full((72, 100), level, np.uint8), "gray"))
            )
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        container.mux([*video.encode(), *sound.encode(silence), *sound.encode()])
    pictures, faults = read(tmp_path / name)
    assert [picture.image.mean() for picture in pictures] == pytest.approx(range(50, 200, 30), abs=15)
    assert faults == []
