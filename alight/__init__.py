"""Find an AprilTag pad with a drone's camera, track it, and land on it while it moves."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_API = {
    "fly": "alight.runtime.flight",
    "campaign": "alight.runtime.campaign",
    "replay": "alight.runtime.replay",
    "load_mission": "alight.configs.loading",
    "open_log": "alight.records.log.reader",
    "InputError": "alight.errors",
    "FlightError": "alight.errors",
}
__all__ = list(_API)


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command line starts without OpenCV."""
    if name not in _API:
        raise AttributeError(f"module 'alight' has no attribute '{name}'")
    return getattr(import_module(_API[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_API]
