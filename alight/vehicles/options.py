"""Checks `vehicle.options` against what one kind of vehicle declares."""

from typing import TypeVar

from pydantic import ValidationError

from alight.configs.fields import Section
from alight.configs.settings import Settings
from alight.errors import InputError

Options = TypeVar("Options", bound=Section)


def read_options(declared: type[Options], settings: Settings) -> Options:
    try:
        return declared.model_validate(settings.vehicle.options)
    except ValidationError as error:
        fault = error.errors()[0]
        unknown = fault["type"] == "extra_forbidden"
        detail = f"not one of {', '.join(declared.model_fields)}" if unknown else fault["msg"]
        raise InputError(f"vehicle.options.{fault['loc'][0]}: {detail}") from error
