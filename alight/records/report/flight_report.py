"""Lays out the report of one flight."""

import math
from collections.abc import Iterator
from pathlib import Path

from alight.configs.yaml_text import dump_yaml
from alight.messages import Outcome
from alight.records.annotation import annotate, camera_for, jpeg
from alight.records.log.reader import FlightLog, frame_of
from alight.records.page import Badge, Block, Facts, Heading, Listing, Paragraph, Picture, Table, write_page
from alight.records.report import plots
from alight.records.report.history import History
from alight.records.report.obstacles import obstacle_outlines
from alight.records.report.wording import figures, sentence, verdict

REPORT_NAME = "report.html"
MOST_PICTURES = 6
PICTURE_QUALITY = 70
CUT_OFF = Badge("Log cut off", "warn")


def write_report(log: FlightLog, path: Path, *, overwrite: bool = False) -> None:
    history, start, mission = History(log), log.start, log.mission
    finish = history.finish
    badge = verdict(finish.outcome, finish.reason, finish.score, start.shadow) if finish else CUT_OFF
    about = [
        f"{start.kind.capitalize()} flight",
        mission.vehicle.kind,
        f"seed {start.seed}" if start.kind != "real" else "",
        f"{mission.landing.controller} guidance",
        start.started.replace("T", " "),
    ]
    blocks = [
        *_summary(log, history),
        *_charts(log, history),
        *_modes(history),
        *_pictures(log, history),
        Listing("All settings", dump_yaml(start.settings)),
    ]
    write_page(path, mission.name, blocks, " · ".join(filter(None, about)), badge, overwrite=overwrite)


def _summary(log: FlightLog, history: History) -> Iterator[Block]:
    finish = history.finish
    facts: dict[str, object] = {}
    if log.mission.description:
        yield Paragraph(log.mission.description)
    if finish is None:
        yield Paragraph(f"The log stops after {history.duration:.1f} s, before the flight had ended.")
    else:
        score = finish.score
        judged = f" The simulator's verdict is {score.verdict}: {score.reason}." if score else ""
        yield Paragraph(sentence(finish.reason) + judged)
        if finish.score:
            facts |= figures(finish.score)
        elif finish.outcome == Outcome.LANDED_ON_PAD and history.estimated_touchdown:
            facts["Miss, estimated"] = f"{100 * math.hypot(*history.estimated_touchdown):.1f} cm"
        yield from (Paragraph(f"Warning: {sentence(warning)}") for warning in finish.warnings)
    facts["Flight"] = f"{history.duration:.1f} s"
    facts["Sightings"] = history.frames_with_pad
    if history.video_delay is not None:
        facts["Video delay"] = f"{1000 * history.video_delay:.0f} ms"
    yield Facts(facts)


def _charts(log: FlightLog, history: History) -> Iterator[Block]:
    motion, finish = history.truth or history.estimate, history.finish
    if not motion:
        return
    yield Heading("The flight" if history.truth else "The flight, as the autopilot estimated it")
    obstacles = log.mission.sim.obstacles if history.truth else ()
    yield plots.from_above(motion, obstacle_outlines(obstacles, history.duration))
    true_point = finish.score.touchdown_m if finish and finish.score else None
    landed = finish is not None and finish.outcome == Outcome.LANDED_ON_PAD
    estimated_point = history.estimated_touchdown if landed else None
    if true_point or estimated_point:
        yield plots.on_the_pad(log.mission, true_point, estimated_point)
    yield plots.from_the_side(motion, wide=bool(true_point or estimated_point))
    yield from plots.over_time(history, log.mission.vehicle.gear_height)


def _modes(history: History) -> Iterator[Block]:
    rows = [
        (f"{start:.2f}", mode, reason, f"{end - start:.2f}") for start, end, mode, reason in history.stays
    ]
    if rows:
        yield Heading("Modes")
        yield Table(("From, s", "Mode", "Why", "For, s"), rows)


def _pictures(log: FlightLog, history: History) -> Iterator[Block]:
    snapshots = history.snapshots
    if len(snapshots) > MOST_PICTURES:
        step = (len(snapshots) - 1) / (MOST_PICTURES - 1)
        snapshots = [snapshots[round(index * step)] for index in range(MOST_PICTURES)]
    if snapshots:
        yield Heading("What the camera saw")
    for snapshot in snapshots:
        if frame := frame_of(snapshot.entry):
            camera = camera_for(frame, log.mission.camera.calibration)
            picture = jpeg(annotate(frame.image, snapshot.sighting, camera=camera), PICTURE_QUALITY)
            tags = len(snapshot.sighting.tags) if snapshot.sighting else 0
            yield Picture(picture, f"{snapshot.time:.1f} s · {snapshot.mode} · tags read: {tags}")
