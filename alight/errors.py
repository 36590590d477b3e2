"""The errors that reach users as one message, without a traceback."""


class InputError(Exception):
    """A file, setting or argument cannot be used. The command line exits with status 2."""


class FlightError(Exception):
    """The input was fine, but the work could not be done: no link, no camera, a poor fit. Exit status 1."""
