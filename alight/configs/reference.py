"""The settings page and the JSON Schema, both from the declarations. `make docs` runs this module."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from alight.configs.declared import Declared, settings_of
from alight.configs.mission import Mission
from alight.configs.yaml_text import dump_yaml

EXTENDS = "A built-in mission or a file whose settings this one starts from."
INTRODUCTION = f"""# Settings

Every setting of a mission file. [Mission files](missions.md) explains how to write one, and
`--set KEY=VALUE` overrides any of them. `make docs` generates this page from the declarations in
`alight/configs`.

`extends`: {EXTENDS}
"""


def one_line(value: object) -> str:
    """As it would be typed in a mission file."""
    return dump_yaml(to_jsonable_python(value), one_line=True)


def allowed(setting: Declared) -> str:
    """Its choices or range, in a few words."""
    if setting.choices and not setting.takes_class:
        return ", ".join(setting.choices)
    if setting.is_list:
        most = setting.limit("max_length")
        return (
            f"up to {most} entries" if most else _bounds(setting.item()) and f"each {_bounds(setting.item())}"
        )
    return _bounds(setting)


def _bounds(setting: Declared) -> str:
    least, above, most, below = (setting.limit(name) for name in ("ge", "gt", "le", "lt"))
    if least is not None and most is not None:
        return f"{least:g} to {most:g}"
    named = (("at least", least), ("above", above), ("at most", most), ("below", below))
    return ", ".join(f"{words} {bound:g}" for words, bound in named if bound is not None)


def settings_page() -> str:
    return "\n".join([INTRODUCTION, *_tables(Mission, "")])


def _tables(section: type[BaseModel], prefix: str) -> Iterator[str]:
    settings = {prefix + name: setting for name, setting in settings_of(section).items()}
    rows = [_row(key, setting) for key, setting in settings.items() if setting.stored or not setting.section]
    if rows:
        yield "\n".join(
            ["| Setting | Default | Unit | Allowed | Meaning |", "|---|---|---|---|---|", *rows, ""]
        )
    for key, setting in settings.items():
        inner = setting.item().section if setting.is_list else setting.section
        if inner and settings_of(inner):
            yield f"{'###' if prefix else '##'} {key}\n"
            yield f"{_introduce(setting)}\n"
            yield from _tables(inner, f"{key}.N." if setting.is_list else f"{key}.")


def _introduce(setting: Declared) -> str:
    if setting.is_list:
        return "Each entry of the list has these settings. N counts from 0."
    return (
        "The content of the file, which may also be written in place." if setting.stored else setting.sentence
    )


def _row(key: str, setting: Declared) -> str:
    unset = setting.default in (None, "")
    default = "required" if setting.required else "unset" if unset else f"`{one_line(setting.default)}`"
    cells = (f"`{key}`", default, setting.unit, allowed(setting), setting.sentence)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def json_schema(section: type[BaseModel] = Mission) -> dict[str, Any]:
    schema = section.model_json_schema()
    for definition in schema.get("$defs", {}).values():
        if definition.get("type") == "object" and not definition.get("required"):
            definition["type"] = ["object", "null"]  # A section whose lines are all commented out.
    if section is Mission:
        schema["properties"] = {"extends": {"type": "string", "description": EXTENDS}, **schema["properties"]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


if __name__ == "__main__":
    print(settings_page(), end="")
