"""Finds the class that a setting names: a built-in, an entry point, or `module:Class`."""

from collections.abc import Mapping
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from alight.errors import InputError, suggestion


def find_class(
    setting: str, name: str, built_in: Mapping[str, str], group: str | None = None, *, base: type = object
) -> Any:
    """`built_in` maps names to `module:Class`, so that nothing is imported until it is chosen."""
    known = dict(built_in)
    if name not in known and group:
        known |= {point.name: point.value for point in entry_points(group=group)}
    if name not in known and ":" not in name:
        choices = f"{', '.join(known)}, or a module:Class"
        raise InputError(f"{setting}: '{name}' is not one of {choices}.{suggestion(name, known)}")
    try:
        found = resolve_name(known.get(name, name))
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{setting}: cannot load '{name}': {error}") from error
    if not (isinstance(found, type) and issubclass(found, base)):
        wanted = "a class" if base is object else f"a subclass of {base.__module__}.{base.__name__}"
        raise InputError(f"{setting}: '{name}' is not {wanted}")
    return found
