"""The errors that reach users as one message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A file, setting or argument cannot be used. The command line exits with status 2."""


class FlightError(Exception):
    """The input was fine, but the work could not be done: no link, no camera, a poor fit. Exit status 1."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no choice is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1)
    return f" Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
