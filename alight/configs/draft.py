"""Lays settings over each other, and remembers who stated each so that an error can name its file."""

import re
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from math import isfinite
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from alight.configs.declared import ANY_CLASS, Declared, all_settings, declared, settings_of
from alight.configs.stored import Stored, locate
from alight.errors import InputError, suggestion

Model = TypeVar("Model", bound=BaseModel)
Keys = tuple[str | int, ...]

DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Place:
    source: str
    folder: Path = Path()
    """What paths stated here are relative to."""
    keys: Keys = ()
    keys_outside: int = 0
    """How many of the keys lead to the source, and so do not appear in it."""

    def at(self, *keys: str | int) -> "Place":
        return Place(self.source, self.folder, (*self.keys, *keys), self.keys_outside)

    def refusal(self, problem: str) -> InputError:
        key = ".".join(map(str, self.keys[self.keys_outside :]))
        return InputError(": ".join(filter(None, (self.source, key, problem))))


class _Dotted(dict[str, Any]):
    """The rest of a dotted key. It changes one value inside a list or stored file, and keeps the others."""


def fold(key: object) -> str:
    return re.sub(r"[-\s]", "_", str(key).strip().lower())


def without_numpy(value: Any) -> Any:
    """An array or a NumPy number, as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


class Draft(Generic[Model]):
    def __init__(self, model: type[Model], source: str) -> None:
        self.model = model
        self.values: dict[str, Any] = {}
        self.places: dict[Keys, Place] = {(): Place(source)}
        self._stated: set[Place] = set()

    def lay(self, stated: Any, source: str, folder: Path = Path()) -> None:
        """Sections merge key by key. Lists and stored files are replaced whole."""
        self._stated.clear()
        self.values = self._combine(self.values, stated, declared(self.model), Place(source, folder))

    def validate(self) -> Model:
        try:
            return self.model.model_validate(self.values)
        except ValidationError as error:
            problem = error.errors()[0]
            keys = problem["loc"]
            known = next(keys[:end] for end in range(len(keys), -1, -1) if keys[:end] in self.places)
            raise self.places[known].at(*keys[len(known) :]).refusal(_explain(problem)) from None

    def _combine(self, old: Any, new: Any, setting: Declared, place: Place) -> Any:
        if place.keys:
            self.places[place.keys] = place
        new = without_numpy(new)
        if isinstance(new, BaseModel):
            old, new = None, new.model_dump(exclude_unset=True)
        if isinstance(new, _Dotted) and old is None and (setting.stored or setting.is_list):
            old = self._combine(None, setting.default, setting, place)
        elif setting.stored and not isinstance(new, _Dotted):
            old = None
            self._forget_under(place.keys)
            if isinstance(new, str | Path):
                return self._read(new, setting, setting.stored, place)
        if new is None and setting.optional:
            return None
        if setting.section and (len(setting.types) == 1 + setting.optional or isinstance(new, Mapping)):
            return self._section(old, new, setting.section, place)
        if setting.is_list and isinstance(new, _Dotted):
            return self._one_item(list(old or ()), new, setting, place)
        if setting.is_list and isinstance(new, list | tuple | None):
            return self._list(new or (), setting, place)
        if setting.is_table and isinstance(new, Mapping | None):
            return {**(old or {}), **_table(new or {}, place)}
        return _single_value(new, setting, place)

    def _forget_under(self, keys: Keys) -> None:
        self.places = {known: place for known, place in self.places.items() if known[: len(keys)] != keys} | {
            keys: self.places[keys]
        }

    def _read(self, name: str | Path, setting: Declared, stored: Stored, place: Place) -> Any:
        try:
            path = locate(stored.folder, name, place.folder)
        except InputError as error:
            raise place.refusal(str(error)) from None
        inside = Place(str(path), path.parent, place.keys, len(place.keys))
        content = stored.read(path)
        if content is None:
            raise inside.refusal("the file is empty")
        return self._combine(None, content, replace(setting, marks=()), inside)

    def _section(self, old: Any, new: Any, section: type[BaseModel], place: Place) -> dict[str, Any]:
        settings = settings_of(section)
        if not isinstance(new, Mapping | None):
            example = next(iter(settings), "key")
            raise place.refusal(f"expected settings such as '{example}: ...', not {reprlib.repr(new)}")
        names = {fold(name): name for name in settings}
        values = dict(old) if isinstance(old, dict) else {}
        for key, value in (new or {}).items():
            head, _, rest = str(key).partition(".")
            name = names.get(fold(head))
            if name is None:
                raise place.at(key).refusal(self._unknown(head, section, place))
            if not rest:
                self._refuse_repeat(place.at(name), key)
            stated = _Dotted({rest: value}) if rest else value
            values[name] = self._combine(values.get(name), stated, settings[name], place.at(name))
        return values

    def _refuse_repeat(self, place: Place, key: str) -> None:
        """Finds what YAML cannot: one setting in two letter cases, or both dotted and nested."""
        if place in self._stated:
            raise place.refusal(f"given twice, the second time as '{key}'")
        self._stated.add(place)

    def _unknown(self, key: str, section: type[BaseModel], place: Place) -> str:
        if ":" in key or "=" in key:
            return "not a setting. Write 'key: value', with a space after the colon."
        near = suggestion(key, [*settings_of(section), *([] if place.keys else ["extends"])])
        scope = section if place.keys_outside else self.model
        elsewhere = [f"'{name}'" for name, _ in all_settings(scope) if name.split(".")[-1] == fold(key)]
        if elsewhere:
            return f"not a setting here. Did you mean {' or '.join(elsewhere)}?"
        return f"not a setting.{near or ' The choices are ' + ', '.join(settings_of(section)) + '.'}"

    def _list(self, new: Any, setting: Declared, place: Place) -> list[Any]:
        if setting.length and len(new) != setting.length:
            raise place.refusal(f"needs {setting.length} values, not {len(new)}")
        if len(new) > (most := setting.limit("max_length") or len(new)):
            raise place.refusal(f"has {len(new):,} entries, and the limit is {most:,}")
        if setting.item().section:
            self._forget_under(place.keys)
        return [
            self._combine(None, item, setting.item(index), place.at(index)) for index, item in enumerate(new)
        ]

    def _one_item(self, items: list[Any], new: _Dotted, setting: Declared, place: Place) -> list[Any]:
        [(key, value)] = new.items()
        head, _, rest = key.partition(".")
        if head not in map(str, range(len(items))):
            raise place.at(head).refusal(f"no such entry; the list has {len(items)}, counted from 0")
        index = int(head)
        stated = _Dotted({rest: value}) if rest else value
        items[index] = self._combine(items[index], stated, setting.item(index), place.at(index))
        return items


def _table(stated: Mapping[str, Any], place: Place) -> Mapping[str, Any]:
    for key, value in stated.items():
        if not isinstance(value, str | int | float) or (isinstance(value, float) and not isfinite(value)):
            raise place.at(key).refusal(
                f"must be text, a finite number or a switch, not {reprlib.repr(value)}"
            )
    return stated


def _single_value(value: Any, setting: Declared, place: Place) -> Any:
    if isinstance(value, _Dotted):
        raise place.at(*value).refusal(f"not a setting, as '{place.keys[-1]}' holds a single value")
    if setting.is_number and isinstance(value, bool):
        raise place.refusal(f"must be a number, not {str(value).lower()}")
    if value is None and setting.default == "":
        return ""
    if not isinstance(value, str):
        return value
    if setting.is_number and DECIMAL_COMMA.fullmatch(value):
        thousands = f", or {value.replace(',', '')}" if THOUSANDS.fullmatch(value) else ""
        raise place.refusal(f"{value} has a comma; write {value.replace(',', '.')} for a decimal{thousands}")
    if not setting.choices or (setting.takes_class and ":" in value):
        return value
    for choice in setting.choices:
        if fold(choice) == fold(value):
            return choice
    if _is_plug_in(value) if setting.takes_class else str in setting.types:
        return value
    choices = ", ".join([*setting.choices, ANY_CLASS] if setting.takes_class else setting.choices)
    raise place.refusal(f"{reprlib.repr(value)} is not one of {choices}.{suggestion(value, setting.choices)}")


def _is_plug_in(name: str) -> bool:
    return any(point.group.startswith("alight.") for point in entry_points(name=name))


def _explain(problem: ErrorDetails) -> str:
    if problem["type"] == "missing":
        return "is missing"
    if problem["type"] in ("value_error", "assertion_error"):
        return str(problem["ctx"]["error"])
    if problem["type"] == "tuple_type":
        return f"must be a list, not {reprlib.repr(problem['input'])}"
    rule = (
        re.sub(r"^\w+ should", "must", problem["msg"])
        .split(", unable to")[0]
        .replace(" after validation", "")
    )
    if problem["type"] in ("too_short", "too_long"):
        return rule
    return f"{rule}, not {'empty' if problem['input'] is None else reprlib.repr(problem['input'])}"
