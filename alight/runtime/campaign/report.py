"""A campaign's CSV file and HTML report."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from alight.frames import direction
from alight.records.charts import GREY, Chart, Outline, Series
from alight.records.page import Badge, Block, Facts, Heading, Paragraph, Table, write_page
from alight.records.tables import write_csv
from alight.runtime.campaign.cases import Case, spelt
from alight.runtime.campaign.summary import COLUMNS, Summary, share_interval, with_interval
from alight.runtime.campaign.trial import Row
from alight.sim.referee import MAX_MISS

CSV_NAME, REPORT_NAME = "flights.csv", "report.html"
ROW_FIELDS = (
    *("seed", "verdict", "reason", "outcome", "autopilot_reason"),
    *("miss_m", "slip_mps", "sink_mps", "time_to_land_s", "clearance_m", "flight_s"),
)
MOST_CHARTS, MOST_SERIES, MOST_FAILURES = 16, 8, 500
CIRCLE_POINTS = 63
CURVES: dict[str, Callable[[Summary], float]] = {
    "Successes, %": lambda summary: 100 * summary.successes / summary.runs,
    "Median miss, cm": lambda summary: 100 * summary.miss_median_m,
    "Median time to land, s": lambda summary: summary.time_to_land_median_s,
}


@dataclass(frozen=True, slots=True)
class Result:
    case: Case
    rows: tuple[Row, ...]
    summary: Summary


def tabulate(results: Sequence[Result]) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    """The header and the rows of the table of figures."""
    header = (results[0].case.label_heading, *COLUMNS)
    return header, [(result.case.label, *result.summary.cells()) for result in results]


def write_flights(results: Sequence[Result], folder: Path) -> Path:
    header = ("mission", *results[0].case.swept, *ROW_FIELDS, "touchdown_x_m", "touchdown_y_m", "command")
    lines = (_line(result.case, row, folder) for result in results for row in result.rows)
    with TemporaryDirectory(dir=folder, prefix=".alight-") as drafts:
        write_csv(Path(drafts, CSV_NAME), header, lines)
        return Path(drafts, CSV_NAME).replace(folder / CSV_NAME)


def _line(case: Case, row: Row, folder: Path) -> list[object]:
    swept = [value if _is_number(value) else spelt(value) for value in case.swept.values()]
    figures = [getattr(row, name) for name in ROW_FIELDS]
    return [
        case.name,
        *swept,
        *figures,
        *(row.touchdown_m or ("", "")),
        case.fly_command(row.seed, folder),
    ]


def write_report(results: Sequence[Result], folder: Path) -> Path:
    summaries = [result.summary for result in results]
    runs, successes = sum(each.runs for each in summaries), sum(each.successes for each in summaries)
    crashes, errors = sum(each.crashes for each in summaries), sum(each.errors for each in summaries)
    facts = {
        "Flights": runs,
        "Successes, %": with_interval(successes / runs, share_interval(successes, runs), 100),
        "Crashes": crashes,
        "Simulated time": f"{sum(each.flight_s for each in summaries) / 60:.1f} min",
    }
    blocks: list[Block] = [
        Facts(facts),
        Table(*tabulate(results)),
        Paragraph("Brackets hold 95 % intervals. A flight that is no success counts as infinite."),
        *_section("Sweeps", _sweep_charts(results)),
        *_section("Touchdowns", _touchdown_charts(results)),
        *_failures(results, folder),
    ]
    seeds = f"seeds {results[0].rows[0].seed} to {results[0].rows[-1].seed}"
    badge = Badge(
        f"{successes} of {runs} landed",
        "bad" if crashes or errors else "good" if successes == runs else "warn",
    )
    write_page(folder / REPORT_NAME, "Campaign", blocks, f"Simulated flights, {seeds}", badge, overwrite=True)
    return folder / REPORT_NAME


def _section(title: str, charts: Iterator[Chart]) -> list[Block]:
    drawn = list(islice(charts, MOST_CHARTS))
    rest = [Paragraph(f"Only the first {MOST_CHARTS} charts are drawn.")] if next(charts, None) else []
    return [Heading(title), *drawn, *rest] if drawn else []


def _sweep_charts(results: Sequence[Result]) -> Iterator[Chart]:
    """Curves over each key that is swept over numbers. Bars only if there is no such key."""
    keys = list(results[0].case.swept)
    numeric = [key for key in keys if all(_is_number(result.case.swept[key]) for result in results)]
    for key in numeric or keys:
        lines: dict[str, list[Summary]] = defaultdict(list)
        for result in results:
            lines[", ".join([result.case.name, *result.case.other_values(than=key)])].append(result.summary)
        yield from (_curves if numeric else _bars)(key, lines)


def _curves(key: str, lines: dict[str, list[Summary]]) -> Iterator[Chart]:
    names = list(lines)
    for first in range(0, len(names), MOST_SERIES):
        for title, measure in CURVES.items():
            series = []
            for name in names[first : first + MOST_SERIES]:
                xs, ys = zip(*sorted((each.sweep[key], measure(each)) for each in lines[name]), strict=True)
                series.append(Series(name, xs, ys, "marked"))
            yield Chart(title, key, "", series)


def _bars(key: str, lines: dict[str, list[Summary]]) -> Iterator[Chart]:
    for name, summaries in lines.items():
        labels = [spelt(each.sweep[key]) for each in summaries]
        for title, measure in CURVES.items():
            yield Chart(
                f"{name}: {title}", key, "", [Series("", labels, list(map(measure, summaries)), "bars")]
            )


def _touchdown_charts(results: Sequence[Result]) -> Iterator[Chart]:
    by_mission: dict[str, list[Series]] = defaultdict(list)
    for result in results:
        if points := [row.touchdown_m for row in result.rows if row.touchdown_m]:
            name = ", ".join(result.case.other_values())
            xs, ys = [100 * x for x, _ in points], [100 * y for _, y in points]
            by_mission[result.case.name].append(Series(name, xs, ys, "dots"))
    rim = [100 * MAX_MISS * direction(math.tau * step / CIRCLE_POINTS) for step in range(CIRCLE_POINTS)]
    limit = Outline([(point.real, point.imag) for point in rim], GREY)
    for mission, series in by_mission.items():
        for first in range(0, len(series), MOST_SERIES):
            shown = series[first : first + MOST_SERIES]
            yield Chart(
                mission, "Right of the landing point, cm", "Above it, cm", shown, equal=True, shapes=[limit]
            )


def _failures(results: Sequence[Result], folder: Path) -> list[Block]:
    failures = [(result.case, row) for result in results for row in result.rows if row.verdict != "success"]
    failures.sort(key=lambda failure: failure[1].verdict == "safe")
    lines = [
        (
            Badge(row.verdict, "warn" if row.verdict == "safe" else "bad"),
            row.reason,
            row.autopilot_reason or "",
            case.fly_command(row.seed, folder),
        )
        for case, row in failures[:MOST_FAILURES]
    ]
    if not lines:
        return []
    table = Table(("Verdict", "What happened", "The autopilot's account", "To fly it again"), lines)
    rest = len(failures) - len(lines)
    return [Heading("Failures"), table, *([Paragraph(f"{CSV_NAME} lists {rest} more.")] if rest else [])]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
