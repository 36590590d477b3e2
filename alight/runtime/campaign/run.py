"""Plans a campaign, flies what its folder does not hold yet, and writes the results."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from alight.configs.files import write_yaml
from alight.configs.mission import Mission
from alight.errors import InputError
from alight.records.folders import fresh_folder
from alight.runtime.campaign.cases import Case, Source, Sweep, plan_cases
from alight.runtime.campaign.journal import JOURNAL_NAME, append_to_journal, read_journal
from alight.runtime.campaign.report import CSV_NAME, REPORT_NAME, Result, write_flights, write_report
from alight.runtime.campaign.summary import Summary, summarise
from alight.runtime.campaign.trial import Row, Trial, fly_trial
from alight.runtime.campaign.workers import Rows, in_processes, on_cluster, process_count
from alight.runtime.seeds import checked_seed

MAX_FLIGHTS = 1_000_000


@dataclass(frozen=True, slots=True)
class Progress:
    folder: Path
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Campaign:
    results: tuple[Result, ...]
    """One for each mission and combination of swept values."""
    resumed: int
    """How many of the flights the folder already held."""
    csv: Path
    report: Path | None

    @property
    def summaries(self) -> tuple[Summary, ...]:
        return tuple(result.summary for result in self.results)


def campaign(
    missions: Source | Iterable[Source],
    runs: int,
    *,
    seed: int = 0,
    sweep: Sweep | None = None,
    overrides: Mapping[str, object] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    report: bool = True,
    progress: Callable[[Progress], object] = lambda progress: None,
) -> Campaign:
    """Flies each mission with each combination of the swept values, on `runs` seeds from `seed` on.

    It uses every core unless `jobs` or a Dask `scheduler` is given. The results are the same either way.
    """
    sources = [missions] if isinstance(missions, str | Path | Mission) else list(missions)
    cases = plan_cases(sources, sweep or {}, overrides or {})
    total = runs * len(cases)
    _check_size(runs, total, jobs, scheduler)
    processes = process_count(jobs)
    seeds = range(checked_seed(seed), checked_seed(seed + runs - 1) + 1)
    folder, rows = _open_folder(out, cases)

    def unflown() -> Iterator[Trial]:
        return (
            Trial(case.key, case.mission, n) for n in seeds for case in cases if (case.key, n) not in rows
        )

    resumed = sum(number in seeds for _, number in rows)
    progress(Progress(folder, resumed, total))
    flown = _fly(unflown(), total - resumed, processes, scheduler)
    with append_to_journal(folder / JOURNAL_NAME) as append, closing(flown):
        for done, row in enumerate(flown, resumed + 1):
            append(row)
            rows[row.case, row.seed] = row
            progress(Progress(folder, done, total))

    results = tuple(_result(case, tuple(rows[case.key, number] for number in seeds)) for case in cases)
    return Campaign(
        results, resumed, write_flights(results, folder), write_report(results, folder) if report else None
    )


def _check_size(runs: int, total: int, jobs: int | None, scheduler: str | None) -> None:
    if runs < 1 or total > MAX_FLIGHTS:
        raise InputError(f"runs: a campaign has from 1 to {MAX_FLIGHTS:,} flights, not {total:,}")
    if jobs is not None and scheduler is not None:
        raise InputError("give either jobs or a scheduler, not both")


def _open_folder(out: str | Path | None, cases: list[Case]) -> tuple[Path, dict[tuple[str, int], Row]]:
    """The folder, and the flights that it already holds. Those that ended in an error are flown again."""
    resuming = out is not None and Path(out, JOURNAL_NAME).is_file()
    folder = fresh_folder(out, "campaign", () if resuming else (JOURNAL_NAME, CSV_NAME, REPORT_NAME))
    rows = read_journal(folder / JOURNAL_NAME)
    if {key for key, _ in rows} - {case.key for case in cases}:
        raise InputError(f"{folder} holds a campaign with other missions or settings; choose another folder")
    for case in cases:
        if saved := case.saved_path(folder):
            write_yaml(saved, case.mission, overwrite=True)
    return folder, {key: row for key, row in rows.items() if row.verdict != "error"}


def _fly(trials: Iterator[Trial], count: int, processes: int, scheduler: str | None) -> Rows:
    if count and scheduler is not None:
        return on_cluster(trials, scheduler)
    workers = min(processes, count)
    return in_processes(trials, workers) if workers > 1 else (fly_trial(trial) for trial in trials)


def _result(case: Case, rows: tuple[Row, ...]) -> Result:
    return Result(case, rows, summarise(case.name, case.swept, rows))
