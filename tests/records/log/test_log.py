import contextlib
import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from mcap.reader import make_reader
from mcap.writer import Writer

from alight.configs.loading import load_mission
from alight.errors import InputError
from alight.frames import IDENTITY
from alight.messages import Capabilities, Observation, RangeReading, Sighting, Tag, Telemetry
from alight.records.log import topics
from alight.records.log.reader import is_log, open_log
from alight.records.log.writer import LogWriter
from alight.runtime.flight_records import start_of
from tests.records.flights import record


@pytest.fixture(scope="module")
def flown(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "flight.mcap"
    return path, record(path)


def test_every_tick_comes_back_exactly(flown):
    path, ticks = flown
    log = open_log(path.parent)
    assert list(log.ticks()) == [tick[:2] for tick in ticks]
    assert list(log.truths()) == [tick[2] for tick in ticks]
    assert log.mission.model_dump() == load_mission("road", {"sim.render": False}).model_dump()
    assert (log.seed, log.ending().outcome) == (1, ticks[-1][1].outcome)


def test_the_mcap_reader_finds_an_index_and_foxglove_poses(flown):
    path, ticks = flown
    with path.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        summary = reader.get_summary()
        counts = {
            summary.channels[key].topic: n for key, n in summary.statistics.channel_message_counts.items()
        }
        schema, _, first = next(reader.iter_messages("/pose/true_vehicle"))
        modes = [json.loads(message.data)["message"] for *_, message in reader.iter_messages("/mode")]
    pose = json.loads(first.data)
    Draft202012Validator(json.loads(schema.data)).validate(pose)
    truth = ticks[0][2].world_from_body
    assert counts["/observation"] == counts["/decision"] == len(ticks)
    assert schema.name == "foxglove.PoseInFrame"
    assert tuple(pose["pose"]["position"][axis] for axis in "xyz") == truth.position
    assert tuple(pose["pose"]["orientation"][part] for part in "wxyz") == truth.rotation
    assert [mode.split(":")[0] for mode in modes] == [
        d.transition.target for _, d, _ in ticks if d.transition
    ]


@given(st.floats())
def test_any_float_survives_in_strict_json(value):
    telemetry = Telemetry(0.0, (value, 0.0, 0.0), (0.0, 0.0, 0.0), IDENTITY, battery=value)
    observation = Observation(1.0, (telemetry,), ranges=(RangeReading(1.0, 0, value),))
    content = topics.OBSERVATION.encode(observation)
    json.loads(content, parse_constant=pytest.fail)
    assert repr(topics.OBSERVATION.decode(content)) == repr(observation)


def test_numpy_numbers_from_a_plug_in_are_logged_as_numbers():
    corners = np.arange(8, dtype=np.float32).reshape(4, 2) / 3
    observation = Observation(
        np.float64(0.1), sighting=Sighting(np.int64(4), 0.1, (Tag(np.int32(7), corners),))
    )
    [tag] = topics.OBSERVATION.decode(topics.OBSERVATION.encode(observation)).sighting.tags
    assert tag.id == 7
    assert np.array_equal(tag.corners, corners)


def test_a_log_cut_anywhere_loses_under_a_second(flown, tmp_path):
    path, ticks = flown
    with path.open("rb") as file:
        chunks = make_reader(file).get_summary().chunk_indexes
    for chunk in chunks[1:8:2]:
        for cut in (1, 12, chunk.chunk_length - 1):
            (tmp_path / "cut.mcap").write_bytes(path.read_bytes()[: chunk.chunk_start_offset + cut])
            log = open_log(tmp_path / "cut.mcap")
            kept = list(log.ticks())
            assert kept == [tick[:2] for tick in ticks[: len(kept)]]
            assert chunk.message_end_time / 1e9 - kept[-1][0].time < 1
            assert log.ending() is None


@given(place=st.floats(0, 1, exclude_max=True), damage=st.binary(min_size=1, max_size=9))
def test_a_damaged_log_gives_true_ticks_or_an_input_error(flown, place, damage):
    path, ticks = flown
    content = bytearray(path.read_bytes()[:30_000])
    start = int(place * len(content))
    content[start : start + len(damage)] = damage
    path.with_name("damaged.mcap").write_bytes(content)
    with contextlib.suppress(InputError):
        kept = list(open_log(path.with_name("damaged.mcap")).ticks())
        assert all(tick == ticks[round(tick[0].time / 0.02) - 1][:2] for tick in kept)


def test_a_log_from_before_or_after_a_setting_existed_still_opens(tmp_path):
    start = start_of(load_mission("rover"), Capabilities(ceiling=math.pi), 0, "real")
    settings = start.settings | {"search": {"speed": 4.5, "since_removed": 1}}
    del settings["safety"]
    LogWriter(tmp_path / "old.mcap", replace(start, settings=settings)).close()
    log = open_log(tmp_path / "old.mcap")
    assert (log.mission.search.speed, log.mission.safety.max_speed, log.capabilities.ceiling) == (
        4.5,
        3,
        math.pi,
    )


def test_other_files_are_refused_by_name(tmp_path):
    def mcap_with(name, metadata):
        with (tmp_path / name).open("wb") as file:
            writer = Writer(file)
            writer.start()
            writer.add_metadata(*metadata)
            writer.finish()

    mcap_with("ros.mcap", ("rosbag2", {}))
    mcap_with("newer.mcap", ("alight.start", {"format_version": "2"}))
    (tmp_path / "empty.mcap").touch()
    expected = {
        "ros": "not an alight",
        "empty": "not an alight",
        "newer": "log format 2",
        "none": "No such file",
    }
    for name, message in expected.items():
        with pytest.raises(InputError, match=f"{name}.mcap: {message}"):
            open_log(tmp_path / f"{name}.mcap")
    assert not is_log(tmp_path / "ros.mcap")
