"""Runs the examples of the manual."""

import re
from pathlib import Path

import pytest

from alight.cli.app import build_app
from alight.configs.loading import load_mission, parse_overrides
from alight.configs.stored import built_ins
from alight.runtime.preflight.mission import require_stated_geometry

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize(("page", "printed"), [("commands.md", "position_m"), ("records.md", "touchdown")])
def test_the_python_example_runs(page, printed, capsys):
    [example] = examples(page, "python")
    exec(example, {})
    shown = capsys.readouterr().out
    assert "landed_on_pad" in shown
    assert printed in shown


def test_the_example_files_and_overrides_load():
    for page, name in (("missions.md", "extends"), ("first-flight.md", "real"), ("pads.md", "pad")):
        [text] = examples(page, "yaml")
        Path(f"{name}.yaml").write_text(text, encoding="utf-8")
    Path("camera.yaml").write_bytes(built_ins("cameras")["wide-vga"].read_bytes())
    real = load_mission("real.yaml", {"pad": "pad.yaml"})
    require_stated_geometry(real)
    assert [tag.size for tag in real.pad.tags] == [0.32, 0.04]
    overrides = parse_overrides(re.findall(r"\| `--set '?(.*?)'?` \|", text_of("missions.md")))
    mission = load_mission("extends.yaml", overrides)
    assert (mission.sim.wind.speed, mission.camera.position[2], mission.search.path[1]) == (
        6,
        -0.04,
        (80, 20),
    )


def test_every_command_is_on_the_commands_page():
    app = build_app()
    names = [command.name or command.callback.__name__ for command in app.registered_commands]
    assert all(f"| `{name}" in text_of("commands.md") for name in names), names
