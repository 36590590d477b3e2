"""What an experiment gives back: the paper's claims beside our measurements, and the curves behind them."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module

from numpy.typing import ArrayLike


@dataclass(frozen=True, slots=True)
class Claim:
    claim: str
    published: str
    measured: str
    holds: bool
    """Computed from the measurement, by a criterion that `claim` states."""


@dataclass(frozen=True, slots=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    curves: Mapping[str, tuple[ArrayLike, ArrayLike]]
    """The x and y values of each line, by its name in the legend."""
    log_y: bool = False
    markers: bool = False
    """Mark each point, as for a sweep."""


@dataclass(frozen=True, slots=True)
class Reproduction:
    title: str
    citation: str
    setup: str
    """A few sentences on what was simulated."""
    claims: tuple[Claim, ...]
    plots: tuple[Plot, ...]


def reproduce(paper: str) -> Reproduction:
    return import_module(f"{__package__}.{paper}").run()
