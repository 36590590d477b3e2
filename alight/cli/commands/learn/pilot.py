"""`alight learn pilot`: trains the vision landing network."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.commands.learn import FileOption, OverwriteOption
from alight.cli.options import JobsOption, JsonOption, SeedOption
from alight.cli.output import print_json, print_table, quoted, warn
from alight.cli.progress import progress_bar
from alight.errors import InputError

if TYPE_CHECKING:
    from alight.runtime.learning.fine_tuning import FineTuning
    from alight.runtime.learning.imitation import Imitation

MOST_FLIGHTS = 100_000
PRACTICE = ("still", "rover", "road", "highway", "roundabout", "erratic", "crossing", "gale", "ship", "laggy")


def register(learn: typer.Typer) -> None:
    learn.command()(pilot)


def pilot(
    logs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LOG]...", help="From `alight teleop`. With none, a scripted pilot flies."),
    ] = None,
    flights: Annotated[
        int,
        typer.Option(
            "--fine-tune",
            metavar="N",
            min=0,
            max=MOST_FLIGHTS,
            help="Then improve it over about N simulated flights.",
        ),
    ] = 0,
    missions: Annotated[
        list[str] | None,
        typer.Option(
            "--on", metavar="MISSION", help="Fine-tune on this mission, not the benchmark's. Repeatable."
        ),
    ] = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    out: FileOption = Path("pilot.yaml"),
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Train the landing network on demonstrations, and write a file for `landing.weights`."""
    from alight.configs.files import check_writable, write_yaml
    from alight.runtime.campaign.workers import process_count
    from alight.runtime.learning.fine_tuning import Plan, fine_tune, practice_mission
    from alight.runtime.learning.imitation import imitate, logged_demonstration, scripted_demonstrations

    if missions and not flights:
        raise InputError("--on needs --fine-tune N")
    check_writable(out, overwrite)
    processes = process_count(jobs)
    practice = [practice_mission(name) for name in missions or PRACTICE] if flights else []
    imitation = imitate(
        [logged_demonstration(log) for log in logs] if logs else scripted_demonstrations(seed), seed
    )
    if not as_json:
        print(
            f"Learned from {imitation.samples} samples. Error, as a share of the pilot's commands: "
            f"{imitation.training_error:.0%} in training and {imitation.held_out_error:.0%} held out."
        )
    tuning = None
    if flights:
        plan = Plan.of(flights, len(practice))
        with progress_bar(plan.flights) as update:
            tuning = fine_tune(imitation.weights, practice, plan, seed, lambda: update(advance=1), processes)
    origin = "logged flights" if logs else "a scripted pilot"
    comment = f"Learned from {origin} by `alight learn pilot --fine-tune {flights} --seed {seed}`."
    write_yaml(out, (tuning or imitation).weights, comment=comment, overwrite=overwrite)
    _report(imitation, tuning, out, as_json)


def _report(imitation: "Imitation", tuning: "FineTuning | None", out: Path, as_json: bool) -> None:
    from alight.runtime.campaign.summary import COLUMNS

    summaries = {"imitated": tuning.before, "fine_tuned": tuning.after} if tuning else {}
    if tuning and not tuning.improved:
        warn("Fine-tuning did no better on seeds that it had not flown, so the imitated weights are kept.")
    if as_json:
        errors = {"training_error": imitation.training_error, "held_out_error": imitation.held_out_error}
        print_json({"file": str(out), "samples": imitation.samples, **errors, **summaries})
        return
    if summaries:
        rows = [(summary.mission, *summary.cells()) for summary in summaries.values()]
        print_table(("Weights", *COLUMNS), rows, "On seeds that the search never flew")
    print(f"Wrote {out}. Fly it with --set landing.controller=neural --set landing.weights={quoted(out)}")
