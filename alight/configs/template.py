"""Writes a mission out with a comment on every setting, as a file to start from."""

import textwrap
from collections.abc import Collection, Iterator
from typing import Annotated, Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from alight.configs.declared import Declared, settings_of
from alight.configs.loading import NOT_INHERITED, load_section, load_stored
from alight.configs.mission import Mission
from alight.configs.reference import allowed, one_line
from alight.configs.settings import SearchSettings
from alight.configs.stored import Stored, built_ins
from alight.configs.yaml_text import LINE_WIDTH, dump_yaml

INDENT = "  "
HEADING = """# An alight mission, started from {name}.
# A line such as '# speed: 2.0' shows a default: remove the '# ' to change it.
# Paths are relative to this file. Units are in brackets.
"""
DEMONSTRATION: Any = {
    "pad": True,
    "search": {"pattern", "path"},
    "touchdown": True,
    "safety": True,
    "sim": {"platform"},
}
MUST_STATE = "STATE THIS before a real flight."


def mission_template(mission: Mission, must_state: Collection[str] = ()) -> str:
    """What the mission does not state stays commented out, so that no default passes for a measurement."""
    lines = _section(mission, "", must_state)
    return HEADING.format(name=one_line(mission.name)) + "\n".join(lines) + "\n"


def without_demonstration(mission: Mission) -> Mission:
    """A built-in's route, pad and raised limits suit its simulated deck, and not anybody's real field."""
    kept = mission.model_dump(exclude_unset=True, exclude=DEMONSTRATION)
    if mission.search.speed > SearchSettings().speed:
        del kept["search"]["speed"]
    return load_section(Mission, kept, mission.name)


def _section(section: BaseModel, prefix: str, must_state: Collection[str]) -> Iterator[str]:
    for name, setting in settings_of(type(section)).items():
        key, value = prefix + name, getattr(section, name)
        if not prefix:
            yield ""
        stated = name in section.model_fields_set and key not in NOT_INHERITED
        yield from _comment(setting, key in must_state and not stated)
        if isinstance(value, BaseModel) and not setting.stored and (stated or not setting.optional):
            yield f"{name}:"
            yield from (INDENT + line for line in _section(value, f"{key}.", must_state))
        elif stated:
            yield from _assignment(name, _as_stated(value, setting))
        else:
            yield f"# {name}: {one_line(setting.default)}"


def _comment(setting: Declared, must_state: bool) -> list[str]:
    limits = "; ".join(filter(None, (setting.unit, allowed(setting))))
    entry = setting.item().section if setting.is_list else None
    parts = (
        MUST_STATE if must_state else "",
        setting.sentence,
        f"Each entry takes {', '.join(settings_of(entry))}." if entry else "",
        f"[{limits}]" if limits else "",
    )
    return textwrap.wrap(
        " ".join(filter(None, parts)), LINE_WIDTH, initial_indent="## ", subsequent_indent="## "
    )


def _as_stated(value: Any, setting: Declared) -> Any:
    if isinstance(value, BaseModel):
        return (setting.stored and _built_in_name(value, setting.stored)) or value.model_dump(
            mode="json", exclude_unset=True
        )
    if setting.is_list and setting.item().section and value:
        return [entry.model_dump(mode="json", exclude_unset=True) for entry in value]
    return to_jsonable_python(value)


def _built_in_name(value: BaseModel, stored: Stored) -> str | None:
    kind = Annotated[type(value), stored]  # type: ignore[valid-type]
    return next((name for name in built_ins(stored.folder) if load_stored(kind, name) == value), None)


def _assignment(name: str, value: Any) -> list[str]:
    if len(text := one_line(value)) < LINE_WIDTH or not isinstance(value, list | dict):
        return [f"{name}: {text}"]
    return [f"{name}:", *(INDENT + line for line in dump_yaml(value).splitlines())]
