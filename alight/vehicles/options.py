"""Checks `vehicle.options` against what one kind of vehicle declares."""

from typing import TypeVar

from alight.configs.fields import Section
from alight.configs.loading import load_section
from alight.configs.settings import Settings

Options = TypeVar("Options", bound=Section)


def read_options(declared: type[Options], settings: Settings) -> Options:
    return load_section(declared, dict(settings.vehicle.options), "vehicle.options")
