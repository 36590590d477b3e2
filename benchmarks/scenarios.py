"""The landing benchmark's scenarios, and what the scripts that fly them share."""

from collections.abc import Iterable, Sequence

MEDIAN_MISS_TARGETS_CM = {
    "still": 3,
    "rover": 4,
    "road": 4,
    "highway": 7,
    "roundabout": 6,
    "erratic": 6,
    "crossing": 6,
    "gale": 6,
    "ship": 6,
    "laggy": 6,
    "murky": 8,
    "shaky": 6,
    "corridor": 4,
    "flapper": 4,
}
OPEN_AIR = tuple(name for name in MEDIAN_MISS_TARGETS_CM if name not in ("corridor", "flapper"))
"""The quadrotor's scenarios without obstacles."""
MOVING = tuple(name for name in OPEN_AIR if name != "still")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is known."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
