"""Settings that name a built-in or a file. Once validated they hold its content, so a log stands alone."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml
from pydantic import BeforeValidator

BUILT_IN = Path(__file__).parent


def read_yaml(path: Path) -> Any:
    return yaml.safe_load(path.read_bytes())


def stored(folder: str, read: Callable[[Path], Any] = read_yaml) -> BeforeValidator:
    """Marks a field whose value may be the name of a built-in in `folder`, or the path of a file."""

    def resolve(value: Any) -> Any:
        if not isinstance(value, str | Path):
            return value
        built_in = BUILT_IN / folder / f"{value}.yaml"
        return read(built_in if built_in.is_file() else Path(value))

    return BeforeValidator(resolve)
