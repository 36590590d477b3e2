import contextlib
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.configs.declared import all_settings
from alight.configs.loading import load_mission, load_stored, parse_overrides
from alight.configs.mission import Mission
from alight.configs.pad import StoredPad
from alight.configs.stored import built_ins
from alight.errors import InputError

MISSION = """\
vehicle:
  kind: px4
  gear_height: 0.2
search:
  pattern: path
  path: [[0, 0], [40, 0]]
  speed: 2.5
landing:
  enabled: false
"""
PAD = "size: [0.5, 0.5]\ntags:\n  - {id: 3, size: 0.3}\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, content):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def refusal(*arguments):
    with pytest.raises(InputError) as caught:
        load_mission(*arguments)
    return str(caught.value)


@pytest.mark.parametrize("name", built_ins("missions"))
def test_every_built_in_loads_and_describes_itself(name):
    mission = load_mission(name.upper())
    assert mission.name == name
    assert mission.description


@pytest.mark.parametrize(
    "content",
    [
        MISSION.replace("\n", "\r\n"),
        MISSION.encode("utf-8-sig"),
        MISSION.encode("utf-16"),
        MISSION.upper(),
        MISSION.replace(" ", "\N{NO-BREAK SPACE}"),
        MISSION.replace(" ", "\N{NO-BREAK SPACE}").encode("utf-16"),
        MISSION + "description:\n",
        f"# A title\n\n---\n{MISSION}\n\n---\n",
        MISSION.replace("gear_height", "Gear Height").replace("false", "off").replace("2.5", '"2.5"'),
        MISSION.replace("landing:\n  enabled", "landing.enabled") + "safety:\n  # ceiling: 10\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert (
        load_mission(saved("a/m.yaml", content)).model_dump()
        == load_mission(saved("m.yaml", MISSION)).model_dump()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("search: {sped: 1}", "search.sped: not a setting. Did you mean 'speed'?"),
        ("max_speed: 3", "max_speed: not a setting here. Did you mean 'safety.max_speed'"),
        ("extend: rover", "extend: not a setting. Did you mean 'extends'?"),
        ("search: {speed:3}", "search.speed:3: not a setting. Write 'key: value'"),
        ("search: {speed: 1, Speed: 2}", "search.speed: given twice"),
        ("search.speed: 1\nsearch: {speed: 2}", "search.speed: given twice"),
        ("search:\n  speed: 1,5", "search.speed: 1,5 has a comma; write 1.5"),
        ("safety:\n  fence_radius: 1,000", "write 1.000 for a decimal, or 1000"),
        ("vehicle: {options: {port: .nan}}", "vehicle.options.port: must be text, a finite number"),
        ("pad: {family: 36h12}", "pad.family: '36h12' is not one of tag16h5"),
        ("pad: .", "pad: . is a folder"),
        ('extends: "a\\0/b"', "extends: there is no file"),
        ("# 90°\nname: a".encode("cp1252"), "save it as UTF-8"),
        ("search: {speed: true}", "search.speed: must be a number, not true"),
        ("search: {centre: [true, 0]}", "search.centre.0: must be a number, not true"),
        ("search: {speed: .nan}", "search.speed: must be a finite number"),
        ("search: {speed: 1e999}", "search.speed: must be a finite number"),
        ("search: {speed: 41}", "search.speed: must be less than or equal to 40, not 41"),
        ("search:\n  timeout: 1:30", "search.timeout: must be a valid number, not '1:30'"),
        ("search:\n  speed:", "search.speed: must be a valid number, not empty"),
        ("search: {centre: [1, 2, 3]}", "search.centre: needs 2 values, not 3"),
        ("search: {centre: 5}", "search.centre: must be a list, not 5"),
        ("search: fast", "search: expected settings such as 'pattern: ...', not 'fast'"),
        ("search: {pattern: spirl}", "Did you mean 'spiral'?"),
        ("landing: {controller: nural}", "Did you mean 'neural'?"),
        ("vehicle: {kind: px5}", "Did you mean 'px4'?"),
        ("pad: dek-1m", "Did you mean 'deck-1m'?"),
        ("extends: rovr", "Did you mean 'rover'?"),
        ("extends: [rover, road]", "extends: must name one built-in mission or file"),
        ("extends: m.yaml", "extends: goes round in a loop: m.yaml → m.yaml"),
        ("# nothing", "the file holds no settings"),
        pytest.param("search: {path: [" + "[0, 0], " * 2001 + "]}", "the limit is 2,000", id="long path"),
        pytest.param("#" * 1_000_001, "larger than the limit", id="large file"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(text, message):
    said = refusal(saved("m.yaml", text))
    assert said.startswith("m.yaml: ")
    assert message in said


def test_a_mistake_is_blamed_on_the_file_that_made_it():
    saved("base/base.yaml", "search: {speed: 99}\npad: pad.yaml")
    saved("base/pad.yaml", PAD.replace("0.3", "-1"))
    child = saved("m.yaml", "extends: base/base.yaml\nsearch: {radius: 5}")
    assert refusal(child).startswith("base/pad.yaml: tags.0.size: must be greater than")
    assert refusal(child, {"pad": "a4"}).startswith("base/base.yaml: search.speed: ")
    assert refusal(child, {"pad": "a4", "search.speed": 98}).startswith("--set: search.speed: ")


def test_extends_merges_sections_and_reads_paths_beside_the_file_that_states_them():
    saved("base/base.yaml", f"{MISSION}pad: pad.yaml\nname: base\ndescription: Mine.")
    saved("base/pad.yaml", PAD)
    saved("pad.yaml", PAD.replace("id: 3", "id: 4"))
    mission = load_mission(saved("child.yaml", "extends: base/base.yaml\nsearch: {path: [[1, 2], [3, 4]]}"))
    assert (mission.search.speed, mission.search.path) == (2.5, ((1, 2), (3, 4)))
    assert (mission.pad.tags[0].id, mission.name, mission.description) == (3, "child", "")
    assert load_mission("child.yaml", {"pad": "pad.yaml"}).pad.tags[0].id == 4


def test_a_calibration_written_in_place_inherits_no_distortion():
    saved("base.yaml", "camera: {calibration: wide-vga}")
    lens = "{width: 640, height: 480, fx: 500, fy: 500, cx: 320, cy: 240}"
    mission = load_mission(saved("m.yaml", f"extends: base.yaml\ncamera: {{calibration: {lens}}}"))
    assert not any(mission.camera.calibration.distortion)


def test_an_override_reaches_into_lists_and_stored_files():
    mission = load_mission("still", {"camera.calibration.fx": 350, "camera.position.0": 0.1})
    assert (mission.camera.calibration.fx, mission.camera.calibration.fy) == (350, 355.56)
    assert mission.camera.position == (0.1, 0.0, -0.05)
    assert "the list has 3" in refusal("still", {"camera.position.3": 0})


def test_only_what_was_stated_counts_as_stated():
    loaded = load_mission(saved("m.yaml", MISSION + "camera:\n"), {"safety.fence_radius": 50})
    reloaded = pickle.loads(pickle.dumps(load_mission(loaded, {"search.speed": 1})))
    for mission in (loaded, reloaded, loaded.for_autopilot()):
        assert mission.vehicle.model_fields_set == {"kind", "gear_height"}
        assert mission.safety.model_fields_set == {"fence_radius"}
        assert not mission.camera.model_fields_set
        assert "pad" not in mission.model_fields_set


def test_set_reads_numbers_lists_and_links():
    texts = ["a=1e-3", "b = [1, 2]", "c=udpin:127.0.0.1:14540", "d=http://host/?a=b#c", "e=", "a=2"]
    assert parse_overrides(texts) == {
        "b": [1, 2],
        "c": "udpin:127.0.0.1:14540",
        "d": "http://host/?a=b#c",
        "e": None,
        "a": 2,
    }
    with pytest.raises(InputError, match="KEY=VALUE"):
        parse_overrides(["search.speed"])


def test_a_pad_loads_by_itself():
    assert load_stored(StoredPad, saved("pad.yaml", PAD)).tags[0].id == 3
    with pytest.raises(InputError, match=r"^bad.yaml: tags.0.size: is missing"):
        load_stored(StoredPad, saved("bad.yaml", "size: [1, 1]\ntags: [{id: 1}]"))


@pytest.mark.parametrize("name", ["missing.yaml", ".", "", "x" * 5000 + "/m.yaml", "~nobody/m.yaml", "a\0b"])
def test_a_path_that_cannot_be_read_is_an_input_error(name):
    assert refusal(name)


@given(
    st.sampled_from([key for key, _ in all_settings(Mission)]),
    st.sampled_from(["", ".0", ".x", ".0.x"]),
    st.recursive(
        st.none() | st.booleans() | st.floats() | st.integers() | st.text("az1.,:", max_size=4),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["x", "size"]), inner),
        max_leaves=4,
    ),
)
def test_no_value_raises_anything_but_an_input_error(key, deeper, value):
    with contextlib.suppress(InputError):
        load_mission("still", {key + deeper: value})
