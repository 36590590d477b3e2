"""Settings that name a built-in or a file. Once validated they hold its content, so a log stands alone."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from typing import Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

from alight.configs.files import read_yaml
from alight.errors import InputError, suggestion

BUILT_IN = Path(__file__).parent


def built_ins(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((BUILT_IN / folder).glob("*.yaml"))}


def locate(folder: str, name: str | Path, beside: Path = Path()) -> Path:
    """The built-in of that name, or else the file at that path relative to `beside`."""
    known = built_ins(folder)
    if isinstance(name, str) and name.lower() in known:
        return known[name.lower()]
    # Not pathlib's methods, which raise on an unknown user or a name that is too long.
    path = beside / os.path.expanduser(name)  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112
        problem = f"{path} is a folder, not a file"
    elif os.path.exists(path):  # noqa: PTH110
        return path
    else:
        problem = f"there is no file {path}"
    names = f", and it is none of the built-in {folder} ({', '.join(known)})" if known else ""
    nearby = glob("*.y*ml", root_dir=path.parent) if os.path.isdir(path.parent) else []  # noqa: PTH112, PTH207
    neighbours = [str(Path(name).parent / file) for file in nearby]
    raise InputError(f"{problem}{names}.{suggestion(str(name), [*known, *neighbours])}")


@dataclass(frozen=True)
class Stored:
    folder: str
    read: Callable[[Path], Any]

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self.resolve, handler(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return {"anyOf": [{"type": "string", "examples": list(built_ins(self.folder))}, handler(schema)]}

    def resolve(self, value: Any) -> Any:
        return self.read(locate(self.folder, value)) if isinstance(value, str | Path) else value


def stored(folder: str, read: Callable[[Path], Any] = read_yaml) -> Stored:
    """Marks a field whose value may be the name of a built-in in `folder`, or the path of a file."""
    return Stored(folder, read)
