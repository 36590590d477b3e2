"""Reads the small text files that hold settings, and writes any file whole or not at all."""

import os
from json import detect_encoding
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel

from alight.configs.yaml_text import dump_yaml, parse_yaml
from alight.errors import InputError

MAX_FILE_BYTES = 1_000_000


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
        # Text pasted from a web page often has no-break spaces, which look like YAML's spaces but are not.
        return content.decode(detect_encoding(content)).replace("\N{NO-BREAK SPACE}", " ")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path}: this is not plain UTF-8 text; save it as UTF-8") from None


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path), path)


def check_writable(path: Path, overwrite: bool = False) -> None:
    """Refuses a destination before any long work is spent on it."""
    if path.is_dir() or (path.exists() and not overwrite):
        raise InputError(f"{path} already exists; choose another name, or remove it first")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write {path}: {folder} is not a folder that can be written to")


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
