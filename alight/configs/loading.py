"""Loads a mission: a built-in or a file, what it extends, and the overrides on top."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import create_model

from alight.configs.draft import Draft, Model, fold
from alight.configs.fields import Section
from alight.configs.files import read_yaml
from alight.configs.mission import Mission
from alight.configs.stored import locate
from alight.configs.yaml_text import parse_scalar, parse_yaml
from alight.errors import InputError

MAX_EXTENDS = 16
NOT_INHERITED = ("name", "description")
SETTING_PATH = re.compile(r"(?!ya?ml$)[\w.]+")
"""What follows a section's name in a key, and not in the name of a file such as camera.yaml."""


def load_mission(
    name_or_path: str | Path | Mission,
    overrides: Mapping[str, object] | None = None,
    *,
    swept: Collection[str] = (),
) -> Mission:
    """`overrides` has dotted keys. A setting that nobody states stays out of `model_fields_set`.

    A message blames the keys in `swept` on `--sweep`, and other overrides on `--set`.
    """
    if isinstance(name_or_path, Mission):
        if not overrides:
            return name_or_path
        draft = Draft(Mission, name_or_path.name)
        draft.lay(name_or_path, name_or_path.name)
    else:
        path = locate("missions", name_or_path)
        draft = Draft(Mission, str(path))
        _lay_file(draft, [path])
        draft.values.setdefault("name", path.stem)
    for key, value in (overrides or {}).items():
        draft.lay({key: value}, "--sweep" if key in swept else "--set")
    return draft.validate()


@contextmanager
def naming_source(source: object, overrides: Collection[str] = ()) -> Iterator[None]:
    """For settings that can be judged only in use, whose refusals begin with a key and know no file."""
    try:
        yield
    except InputError as error:
        key = str(error).partition(": ")[0]
        section, _, rest = key.partition(".")
        if section not in Mission.model_fields or not SETTING_PATH.fullmatch(rest):
            raise
        raise InputError(f"{'--set' if key in overrides else source}: {error}") from None


def load_stored(kind: Any, name_or_path: object) -> Any:
    """Loads a pad, calibration, gains or weights by itself. `kind` is `StoredPad` or the like."""
    holder = create_model("Holder", __base__=Section, **{"": (kind, ...)})  # type: ignore[call-overload]
    return getattr(load_section(holder, {"": name_or_path}, ""), "")


def load_section(section: type[Model], stated: Any, source: str) -> Model:
    """Validates any settings as a mission file's are, with the same messages."""
    draft = Draft(section, source)
    draft.lay(stated, source)
    return draft.validate()


def parse_overrides(assignments: Iterable[str] | None) -> dict[str, object]:
    """From the texts of `--set KEY=VALUE`. The last value of a key counts."""
    overrides: dict[str, object] = {}
    for assignment in assignments or ():
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not key or not equals:
            raise InputError(f"--set {assignment}: write KEY=VALUE, such as search.speed=3")
        overrides.pop(key, None)
        overrides[key] = parse_value(text, f"--set {key}")
    return overrides


def parse_value(text: str, source: str) -> object:
    """One value from the command line: a number, a word, or a YAML list or mapping."""
    return parse_yaml(text, source) if text.startswith(("[", "{", "'", '"')) else parse_scalar(text)


def _lay_file(draft: Draft[Mission], chain: list[Path]) -> None:
    """Lays the last file of `chain` over whatever it extends."""
    path = chain[-1]
    stated = read_yaml(path)
    if stated is None:
        raise InputError(f"{path}: the file holds no settings")
    keys = [key for key in stated if fold(key) == "extends"] if isinstance(stated, dict) else []
    if len(keys) > 1:
        raise InputError(f"{path}: extends: given twice")
    if keys:
        _lay_file(draft, [*chain, _parent(stated.pop(keys[0]), chain)])
        for key in NOT_INHERITED:
            draft.values.pop(key, None)
    draft.lay(stated, str(path), path.parent)


def _parent(name: object, chain: list[Path]) -> Path:
    try:
        if not isinstance(name, str):
            raise InputError("must name one built-in mission or file")
        parent = locate("missions", name, chain[-1].parent)
        if any(parent.samefile(path) for path in chain):
            raise InputError(f"goes round in a loop: {' → '.join(map(str, [*chain, parent]))}")
        if len(chain) > MAX_EXTENDS:
            raise InputError(f"goes through more than {MAX_EXTENDS} files")
    except InputError as error:
        raise InputError(f"{chain[-1]}: extends: {error}") from None
    return parent
