"""Settings that name a built-in or a file. Once validated they hold its content, so a log stands alone."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

from alight.configs.yaml_text import dump_yaml, parse_yaml
from alight.errors import InputError

BUILT_IN = Path(__file__).parent
MAX_FILE_BYTES = 1_000_000


def read_small_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
    return content


def read_yaml(path: Path) -> Any:
    # Text pasted from a web page often has no-break spaces, which look like YAML's spaces but are not.
    return parse_yaml(read_small_file(path).replace("\N{NO-BREAK SPACE}".encode(), b" "), path)


def built_ins(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((BUILT_IN / folder).glob("*.yaml"))}


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no choice is near."""
    nearest = get_close_matches(word.lower(), list(choices), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


def locate(folder: str, name: str | Path, beside: Path = Path()) -> Path:
    """The built-in of that name, or else the file at that path relative to `beside`."""
    known = built_ins(folder)
    if isinstance(name, str) and name.lower() in known:
        return known[name.lower()]
    # Not pathlib's methods, which raise on an unknown user or a name that is too long.
    path = beside / os.path.expanduser(name)  # noqa: PTH111
    if os.path.exists(path):  # noqa: PTH110
        return path
    names = f", and it is none of the built-in {folder} ({', '.join(known)})" if known else ""
    neighbours = [str(Path(name).parent / file) for file in glob("*.y*ml", root_dir=path.parent)]  # noqa: PTH207
    raise InputError(f"there is no file {path}{names}.{suggestion(str(name), [*known, *neighbours])}")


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


def check_writable(path: Path, overwrite: bool = False) -> None:
    """Refuses a destination before any long work is spent on it."""
    if path.is_dir() or (path.exists() and not overwrite):
        raise InputError(f"{path} already exists; choose another name, or remove it first")


def write_file(path: Path, content: str | bytes, *, overwrite: bool = False) -> None:
    """The file appears whole or not at all."""
    try:
        check_writable(path, overwrite)
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent, prefix=".alight-") as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_yaml(path: Path, content: Any, *, comment: str = "", overwrite: bool = False) -> None:
    """`content` is a settings model, or plain lists, dictionaries and numbers."""
    plain = content.model_dump(mode="json") if isinstance(content, BaseModel) else content
    heading = "".join(f"# {line}\n" for line in comment.splitlines())
    write_file(path, heading + dump_yaml(plain), overwrite=overwrite)
