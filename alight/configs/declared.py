"""Reads back what a setting's declaration says, for the loader, the templates and the reference page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from alight.configs.stored import Stored

ANY_CLASS = "module:Class"


@dataclass(frozen=True)
class Declared:
    types: tuple[Any, ...]
    """The alternatives that the setting accepts."""
    marks: tuple[Any, ...] = ()
    """Its limits, and `Stored` if it may name a file."""
    default: Any = None
    unit: str = ""
    sentence: str = ""
    required: bool = False

    @property
    def stored(self) -> Stored | None:
        return next((mark for mark in self.marks if isinstance(mark, Stored)), None)

    @property
    def optional(self) -> bool:
        return NoneType in self.types

    @property
    def section(self) -> type[BaseModel] | None:
        sections = [kind for kind in self.types if _inherits(kind, BaseModel)]
        return sections[0] if len(sections) == 1 else None

    @property
    def is_list(self) -> bool:
        return any(get_origin(kind) in (tuple, list) for kind in self.types)

    @property
    def is_table(self) -> bool:
        return any(get_origin(kind) is dict for kind in self.types)

    @property
    def is_number(self) -> bool:
        return set(self.types) <= {int, float, NoneType}

    @property
    def takes_class(self) -> bool:
        return str in self.types and ANY_CLASS in self.sentence

    @property
    def choices(self) -> list[str]:
        if self.takes_class:
            return re.findall(r"`([\w-]+)`", self.sentence)
        named = [value for kind in self.types if get_origin(kind) is Literal for value in get_args(kind)]
        named += [member.value for kind in self.types if _inherits(kind, Enum) for member in kind]
        return [value for value in named if isinstance(value, str)]

    @property
    def item_types(self) -> tuple[Any, ...]:
        return next(get_args(kind) for kind in self.types if get_origin(kind) in (tuple, list))

    @property
    def length(self) -> int | None:
        """Of a list that must hold exactly so many values."""
        kinds = self.item_types
        return len(kinds) if len(kinds) > 1 and ... not in kinds else None

    def item(self, index: int = 0) -> "Declared":
        return declared(self.item_types[index if self.length and index < self.length else 0])

    def limit(self, name: str) -> Any:
        """`name` is pydantic's, such as `ge`."""
        return next((getattr(mark, name) for mark in self.marks if hasattr(mark, name)), None)


def declared(annotation: Any, **details: Any) -> Declared:
    marks: list[Any] = []
    return Declared(tuple(_alternatives(annotation, marks)), tuple(marks), **details)


@cache
def settings_of(section: type[BaseModel]) -> dict[str, Declared]:
    return {name: _from_field(field) for name, field in section.model_fields.items()}


def all_settings(section: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, Declared]]:
    """Every dotted name under `section`, parents first. It stops at lists and stored files."""
    for name, setting in settings_of(section).items():
        yield prefix + name, setting
        if setting.section and not setting.stored:
            yield from all_settings(setting.section, f"{prefix}{name}.")


def _from_field(field: FieldInfo) -> Declared:
    extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
    return declared(
        field.rebuild_annotation(),
        default=None if field.is_required() else field.get_default(call_default_factory=True),
        unit=extra.get("unit", ""),
        sentence=field.description or "",
        required=field.is_required(),
    )


def _alternatives(annotation: Any, marks: list[Any]) -> Iterator[Any]:
    if get_origin(annotation) is Annotated:
        inner, *added = get_args(annotation)
        for mark in added:
            marks.extend(mark.metadata if isinstance(mark, FieldInfo) else [mark])
        yield from _alternatives(inner, marks)
    elif get_origin(annotation) in (Union, UnionType):
        for member in get_args(annotation):
            yield from _alternatives(member, marks)
    else:
        yield annotation


def _inherits(kind: Any, base: type) -> bool:
    return isinstance(kind, type) and get_origin(kind) is None and issubclass(kind, base)
