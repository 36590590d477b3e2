"""What may seed a simulated flight."""

from numbers import Integral

from alight.errors import InputError

MAX_SEED = 2**63 - 1


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
        raise InputError(f"seed: must be a whole number from 0 to {MAX_SEED}, not {seed!r}")
    return int(seed)
