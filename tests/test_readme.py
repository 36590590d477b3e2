"""Runs the README's examples as a user would, and follows the manual's links."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def run(arguments, folder):
    finished = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert finished.returncode == 0, f"{arguments}: {finished.stdout}{finished.stderr}"
    return finished.stdout


@pytest.mark.slow
def test_the_commands_run(tmp_path):
    commands = re.findall(r"^alight (?:list|fly|replay|campaign|pad|init).*", README, re.MULTILINE)
    assert len(commands) == 7
    # An emulated landing depends on the machine's timing, and has a test of its own.
    for command in (command for command in commands if "--emulate" not in command):
        run(["-m", *shlex.split(command, comments=True)], tmp_path)
    assert {"highway", "deck.pdf", "mine.yaml"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.slow
def test_the_python_example_lands(tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    assert run(["-c", example], tmp_path).startswith("landed_on_pad")


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda p: p.name
)
def test_links_lead_to_files_and_headings_that_exist(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
