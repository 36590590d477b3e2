"""A case's figures, with 95 % intervals. A flight that is no success counts as infinite."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, median

from alight.runtime.campaign.trial import Row

TAIL = 0.025
COLUMNS = ("Successes", "Rate, %", "Crashes", "Median miss, cm", "p95, cm", "Median time, s")

Interval = tuple[float, float]
UNBOUNDED: Interval = (0.0, math.inf)


@dataclass(frozen=True, slots=True)
class Summary:
    mission: str
    sweep: Mapping[str, object]
    runs: int
    successes: int
    crashes: int
    errors: int
    success_interval: Interval
    miss_median_m: float
    miss_median_interval_m: Interval
    miss_p95_m: float
    time_to_land_median_s: float
    time_to_land_median_interval_s: Interval
    least_clearance_m: float | None
    flight_s: float

    def cells(self) -> tuple[str, ...]:
        """As in `COLUMNS`."""
        return (
            f"{self.successes}/{self.runs}",
            with_interval(
                self.successes / self.runs, self.success_interval, 100, digits=int(self.runs > 100)
            ),
            str(self.crashes),
            with_interval(self.miss_median_m, self.miss_median_interval_m, 100),
            figure(100 * self.miss_p95_m),
            with_interval(self.time_to_land_median_s, self.time_to_land_median_interval_s),
        )


def summarise(mission: str, sweep: Mapping[str, object], rows: Sequence[Row]) -> Summary:
    verdicts = Counter(row.verdict for row in rows)
    misses = sorted(_if_success(row, row.miss_m) for row in rows)
    times = sorted(_if_success(row, row.time_to_land_s) for row in rows)
    return Summary(
        mission=mission,
        sweep=sweep,
        runs=len(rows),
        successes=verdicts["success"],
        crashes=verdicts["crash"],
        errors=verdicts["error"],
        success_interval=share_interval(verdicts["success"], len(rows)),
        miss_median_m=median(misses),
        miss_median_interval_m=median_interval(misses),
        miss_p95_m=misses[math.ceil(len(rows) * 95 / 100) - 1],
        time_to_land_median_s=median(times),
        time_to_land_median_interval_s=median_interval(times),
        least_clearance_m=min((row.clearance_m for row in rows if row.clearance_m is not None), default=None),
        flight_s=round(math.fsum(row.flight_s for row in rows), 3),
    )


def _if_success(row: Row, value: float | None) -> float:
    return value if row.verdict == "success" and value is not None else math.inf


def share_interval(count: int, total: int) -> Interval:
    """Wilson's score interval."""
    z = NormalDist().inv_cdf(1 - TAIL)
    centre, spread = count + z * z / 2, z * math.sqrt(count * (total - count) / total + z * z / 4)
    low, high = (centre - spread) / (total + z * z), (centre + spread) / (total + z * z)
    return (low if count else 0.0, high if count < total else 1.0)


def median_interval(ordered: Sequence[float]) -> Interval:
    """Between two order statistics, so it assumes no distribution. Fewer than six values bound nothing."""
    total = len(ordered)
    chance = 0.0
    for rank in range(total):
        ways = math.lgamma(total + 1) - math.lgamma(rank + 1) - math.lgamma(total - rank + 1)
        chance += math.exp(ways - total * math.log(2))
        if chance > TAIL:
            break
    return (ordered[rank - 1], ordered[total - rank]) if rank else UNBOUNDED


def figure(value: float, digits: int = 1) -> str:
    return f"{value:.{digits}f}" if math.isfinite(value) else "∞"


def with_interval(value: float, interval: Interval, factor: float = 1, digits: int = 1) -> str:
    middle, low, high = (figure(factor * number, digits) for number in (value, *interval))
    return middle if low == "∞" or interval == UNBOUNDED else f"{middle} ({low}–{high})"
