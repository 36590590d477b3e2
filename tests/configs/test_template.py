import re

import pytest

from alight.configs.declared import all_settings
from alight.configs.loading import load_mission
from alight.configs.mission import Mission
from alight.configs.stored import built_ins
from alight.configs.template import mission_template

NAMES = {"name", "description"}


def reloaded(text, folder):
    (folder / "mine.yaml").write_text(text, encoding="utf-8")
    return load_mission(folder / "mine.yaml")


def stated(mission, key):
    *sections, name = key.split(".")
    for section in sections:
        mission = getattr(mission, section)
    return mission is not None and name in mission.model_fields_set


@pytest.mark.parametrize("name", built_ins("missions"))
def test_a_template_is_its_mission_and_states_nothing_more(name, tmp_path):
    original = load_mission(name)
    copy = reloaded(mission_template(original), tmp_path)
    assert copy.model_dump(exclude=NAMES) == original.model_dump(exclude=NAMES)
    for key, setting in all_settings(Mission):
        if (setting.stored or not setting.section) and key not in NAMES:
            assert stated(copy, key) == stated(original, key), key


def test_the_commented_lines_are_the_defaults(tmp_path):
    uncommented = re.sub(r"(?m)^( *)# (\w+: )", r"\1\2", mission_template(Mission()))
    copy = reloaded(uncommented, tmp_path)
    assert stated(copy, "search.speed")
    assert copy.model_dump() == Mission().model_dump()


def test_a_pad_of_ones_own_is_written_in_place(tmp_path):
    original = load_mission("still", {"pad.tags.0.id": 99, "vehicle.link": "1e3"})
    copy = reloaded(mission_template(original), tmp_path)
    assert (copy.pad, copy.vehicle.link) == (original.pad, "1e3")
