"""How a setting is declared: once, with its default, unit, range and a sentence."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True, coerce_numbers_to_str=True
    )


def setting(default: Any, unit: str, sentence: str, **limits: Any) -> Any:
    """`limits` are pydantic's: `ge`, `gt`, `le`, `max_length`. A default of `...` makes the setting required.

    The sentence of a text setting that also takes `module:Class` names its built-in choices in backticks.
    """
    return Field(default, description=sentence, json_schema_extra={"unit": unit} if unit else None, **limits)
