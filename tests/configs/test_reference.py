from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from alight.configs.declared import all_settings
from alight.configs.files import read_yaml
from alight.configs.mission import Mission
from alight.configs.pad import PadLayout
from alight.configs.reference import json_schema, settings_page
from alight.configs.stored import built_ins


def test_the_settings_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "settings.md"
    assert page.read_text(encoding="utf-8") == settings_page(), "run: make docs"


def test_every_setting_has_a_sentence_and_a_place_on_the_page():
    page = settings_page()
    for key, setting in all_settings(Mission):
        assert setting.sentence.endswith("."), key
        assert f"| `{key}` |" in page or f"# {key}\n" in page


@pytest.mark.parametrize(("folder", "model"), [("missions", Mission), ("pads", PadLayout)])
def test_the_schema_accepts_every_built_in(folder, model):
    Draft202012Validator.check_schema(schema := json_schema(model))
    for path in built_ins(folder).values():
        Draft202012Validator(schema).validate(read_yaml(path))


@pytest.mark.parametrize("mistake", [{"serch": {}}, {"search": {"speed": 41}}, {"pad": 3}, {"pad": {}}])
def test_the_schema_finds_mistakes(mistake):
    assert not Draft202012Validator(json_schema()).is_valid(mistake)
