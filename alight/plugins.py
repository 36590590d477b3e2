"""Finds the class that a setting names: a built-in, an entry point, or `module:Class`."""

from collections.abc import Mapping
from difflib import get_close_matches
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from alight.errors import InputError


def find_class(setting: str, name: str, built_in: Mapping[str, str], group: str | None = None) -> Any:
    """`built_in` maps names to `module:Class`, so that nothing is imported until it is chosen."""
    known = dict(built_in)
    if name not in known and group:
        known |= {point.name: point.value for point in entry_points(group=group)}
    if name not in known and ":" not in name:
        nearest = get_close_matches(name, known, n=1)
        guess = f" Did you mean '{nearest[0]}'?" if nearest else ""
        raise InputError(f"{setting}: '{name}' is not one of {', '.join(known)}, or a module:Class.{guess}")
    try:
        return resolve_name(known.get(name, name))
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{setting}: cannot load '{name}': {error}") from error
