"""Turns YAML into plain data, with YAML 1.2's scalars and none of 1.1's surprises.

`1e-3` is a number, `010` is ten, and `1:30` and `no` are text. Keys are always text. Tags are ignored, so
nothing that a file says can build an object.
"""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import yaml

from alight.errors import InputError

MAX_DEPTH = 20
MAX_VALUES = 100_000
"""An alias counts as all the values that it stands for."""

INTEGER = re.compile(r"[-+]?[0-9]{1,30}")
HEXADECIMAL = re.compile(r"0x[0-9a-fA-F]{1,16}")
DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
NON_FINITE = (".inf", "+.inf", "-.inf", ".nan")
MERGE_KEY = "<<"
TEXT_TAG = "tag:yaml.org,2002:str"
LINE_WIDTH = 100


def parse_yaml(text: str, source: object) -> Any:
    """`source` names the text in messages."""
    try:
        return _Builder(yaml.parse(text, yaml.CSafeLoader), source).document()
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{source}: {_explain_syntax(error)}") from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError(f"{source}: this is not plain text") from None


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Quotes text that `parse_scalar` would not read back as text, such as `1e3`."""
        style = None if isinstance(parse_scalar(data), str) and data.isprintable() else '"'
        return self.represent_scalar(TEXT_TAG, data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def dump_yaml(plain: Any, *, one_line: bool = False) -> str:
    options: dict[str, Any] = {"Dumper": _Dumper, "sort_keys": False, "allow_unicode": True}
    if one_line:
        return yaml.dump([plain], default_flow_style=True, width=math.inf, **options).strip()[1:-1]
    return yaml.dump(plain, default_flow_style=None, width=LINE_WIDTH, **options)


def parse_scalar(text: str) -> Any:
    word = text.lower()
    if word in WORDS:
        return WORDS[word]
    if INTEGER.fullmatch(text):
        return int(text)
    if HEXADECIMAL.fullmatch(text):
        return int(text, 16)
    if word in NON_FINITE:
        return float(word.replace(".", ""))
    return float(text) if DECIMAL.fullmatch(text) else text


def _explain_syntax(error: yaml.MarkedYAMLError) -> str:
    problem = str(error.problem)
    if "tab character" in problem or "cannot start any token" in problem:
        problem += " (indent with spaces, not tabs, and quote text that starts with a symbol)"
    if error.context_mark and error.problem_mark and error.context_mark.line != error.problem_mark.line:
        problem += f", {error.context} that starts on line {error.context_mark.line + 1}"
    return f"line {error.problem_mark.line + 1}: {problem}" if error.problem_mark else problem


class _Builder:
    def __init__(self, events: Iterator[Any], source: object) -> None:
        self.events = events
        self.source = source
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                content = self.value(next(self.events), ())
                if content is not None and found is not None:
                    raise self.refusal(event, (), "a second document starts here; remove the ---")
                found = found if content is None else content
        return found

    def value(self, event: Any, keys: tuple[str, ...]) -> Any:
        if len(keys) > MAX_DEPTH:
            raise self.refusal(event, keys[:1], f"nested more than {MAX_DEPTH} levels deep")
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, keys)
        values_before = self.values
        self.count(1, event, keys)
        if isinstance(event, yaml.MappingStartEvent):
            value: Any = self.mapping(keys)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self.sequence(keys)
        else:
            value = parse_scalar(event.value) if _is_plain(event) else event.value
        if event.anchor:
            self.anchors[event.anchor] = (value, self.values - values_before)
        return value

    def alias(self, event: Any, keys: tuple[str, ...]) -> Any:
        if event.anchor not in self.anchors:
            raise self.refusal(event, keys, f"*{event.anchor} refers to nothing complete before it")
        value, size = self.anchors[event.anchor]
        self.count(size, event, keys)
        return value

    def count(self, values: int, event: Any, keys: tuple[str, ...]) -> None:
        self.values += values
        if self.values > MAX_VALUES:
            raise self.refusal(event, keys[:1], f"more than {MAX_VALUES:,} values, counting aliases")

    def mapping(self, keys: tuple[str, ...]) -> dict[str, Any]:
        stated: dict[str, Any] = {}
        previous, previous_key = None, ""
        while not isinstance(key := next(self.events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise self.refusal(key, keys, "a key must be a plain word")
            if _split_by_comma(previous, key):
                raise self.decimal_comma(previous, key, (*keys, previous_key))
            if key.value in stated:
                raise self.refusal(key, (*keys, key.value), "given twice")
            previous, previous_key = next(self.events), key.value
            stated[key.value] = self.value(previous, (*keys, key.value))
        merged = stated.pop(MERGE_KEY) if isinstance(stated.get(MERGE_KEY), dict) else {}
        return merged | stated

    def sequence(self, keys: tuple[str, ...]) -> list[Any]:
        events: list[Any] = []
        items: list[Any] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            events.append(event)
            items.append(self.value(event, (*keys, str(len(items)))))
        # `[0,5]` and `[1,0,0, 0,1,0]` are lists. Only lone tight pairs among spaced commas are decimals.
        tight = [first.end_mark.index + 1 == second.start_mark.index for first, second in pairwise(events)]
        if not all(tight) and not any(first and second for first, second in pairwise(tight)):
            for first, second in pairwise(events):
                if _split_by_comma(first, second):
                    raise self.decimal_comma(first, second, keys)
        return items

    def decimal_comma(self, whole: Any, fraction: Any, keys: tuple[str, ...]) -> InputError:
        return self.refusal(
            whole,
            keys,
            f"{whole.value},{fraction.value} looks like a decimal comma; "
            f"write {whole.value}.{fraction.value}, or put a space after the comma if these are two values",
        )

    def refusal(self, event: Any, keys: tuple[str, ...], problem: str) -> InputError:
        key = f"{'.'.join(keys)}: " if keys else ""
        return InputError(f"{self.source}: line {event.start_mark.line + 1}: {key}{problem}")


def _is_plain(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and not event.style and event.tag != TEXT_TAG


def _split_by_comma(whole: Any, fraction: Any) -> bool:
    return bool(
        _is_plain(whole)
        and _is_plain(fraction)
        and whole.end_mark.index + 1 == fraction.start_mark.index
        and INTEGER.fullmatch(whole.value)
        and fraction.value[:1].isdigit()
        and "." not in fraction.value
    )
