"""One replay, from its arguments to its files."""

import json
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path

from alight.configs.calibration import Calibration, StoredCalibration
from alight.configs.files import write_file
from alight.configs.loading import load_section, load_stored
from alight.configs.pad import DEFAULT_FAMILY, PadLayout, StoredPad, family_name
from alight.errors import InputError
from alight.records.folders import fresh_folder
from alight.records.tables import csv_rows, json_line
from alight.runtime.replay.annotated import Annotated
from alight.runtime.replay.expectation import FRAMES_FILE, Comparison, Tolerance, compare, locate_expectation
from alight.runtime.replay.reading import Reader, Subject
from alight.runtime.replay.report import write_report
from alight.runtime.replay.results import CSV_HEADER, FORMAT_VERSION, Record, csv_row, frame_record
from alight.runtime.replay.tally import Figures, Tally
from alight.vehicles.footage.footage import Footage, Picture
from alight.vehicles.footage.opening import open_footage

CSV_FILE, SUMMARY_FILE, REPORT_FILE, VIDEO_FILE = "frames.csv", "summary.json", "report.html", "annotated.mp4"
TAG_SIZES = (0.001, 10.0)
READ_AHEAD = 4
"""Pictures handed from one thread to the other at a time, since each handover costs as much as a tag."""


@dataclass(frozen=True)
class Replay:
    """Iterating over it gives each frame's record, read back from disk."""

    folder: Path
    figures: Figures
    continuous: bool
    notes: list[str]
    faults: list[str]
    """Where the footage is damaged."""
    comparison: Comparison | None

    @property
    def ok(self) -> bool:
        """With an expectation, that it was met. Without, that the footage was whole."""
        return self.comparison.matches if self.comparison else not self.faults

    @property
    def report(self) -> Path:
        return self.folder / REPORT_FILE

    def __iter__(self) -> Iterator[Record]:
        with (self.folder / FRAMES_FILE).open() as lines:
            yield from map(json.loads, lines)

    def summary(self) -> Record:
        rest = {
            "notes": self.notes,
            "faults": self.faults,
            "expect": self.comparison and asdict(self.comparison),
        }
        return {"format_version": FORMAT_VERSION, "ok": self.ok} | asdict(self.figures) | rest


def replay(
    source: str | Path | Footage,
    camera: str | Path | Calibration | None = None,
    pad: str | Path | PadLayout | None = None,
    *,
    tag_size: float | None = None,
    family: str | None = None,
    fps: float | None = None,
    topic: str | None = None,
    out: str | Path | None = None,
    video: bool = False,
    expect: str | Path | None = None,
    tolerance: Mapping[str, object] | None = None,
    on_frame: Callable[[Record], object] = lambda record: None,
) -> Replay:
    """Tracks the pad through footage, and writes the results into a folder. As `alight replay`."""
    footage = source if isinstance(source, Footage) else open_footage(Path(source), fps=fps, topic=topic)
    subject = _subject(footage, pad, tag_size, family)
    calibration = footage.calibration if camera is None else load_stored(StoredCalibration, camera)
    expected = None if expect is None else locate_expectation(Path(expect))
    allowed = load_section(Tolerance, dict(tolerance), "--tolerance") if tolerance else Tolerance()
    why_no_pose = _why_no_pose(subject, calibration)
    reader = Reader(subject, None if why_no_pose else calibration, footage.continuous)
    tally = Tally(not why_no_pose, footage.continuous)

    with closing(_read_ahead(footage.pictures())) as pictures:
        first = next(pictures)
        reader.fit_to(first)
        files = (FRAMES_FILE, CSV_FILE, SUMMARY_FILE, REPORT_FILE, VIDEO_FILE)
        folder = fresh_folder(out, footage.path.absolute().stem, files)
        with (
            (folder / FRAMES_FILE).open("x") as lines,
            csv_rows(folder / CSV_FILE, CSV_HEADER) as write_row,
            closing(Annotated(folder / VIDEO_FILE if video else None, footage.length)) as annotated,
        ):
            for picture in chain([first], pictures):
                seen = reader.read(picture)
                record = frame_record(picture, seen)
                print(json_line(record), file=lines)
                write_row(csv_row(record, seen))
                tally.add(picture.time, seen)
                annotated.add(picture, seen, reader.camera)
                on_frame(record)

    pad_ids = {tag.id for tag in subject.pad.tags} if subject.pad else set()
    comparison = compare(expected, folder / FRAMES_FILE, allowed, pad_ids) if expected else None
    notes = [*footage.notes, *why_no_pose, *reader.notes]
    result = Replay(folder, tally.figures(), footage.continuous, notes, footage.faults, comparison)
    write_file(folder / SUMMARY_FILE, json_line(result.summary()) + "\n")
    remarks = [*footage.faults, *notes]
    write_report(result.report, footage.path, tally, result.figures, remarks, comparison, annotated.stills())
    return result


def _subject(
    footage: Footage, pad: str | Path | PadLayout | None, tag_size: float | None, family: str | None
) -> Subject:
    if pad is not None and (tag_size is not None or family is not None):
        raise InputError("a pad states its own tags, so --pad takes neither --tag-size nor --family")
    if tag_size is not None and not TAG_SIZES[0] <= tag_size <= TAG_SIZES[1]:
        raise InputError(f"--tag-size: {tag_size:g} is not from {TAG_SIZES[0]:g} to {TAG_SIZES[1]:g} metres")
    layout = footage.pad if pad is None else load_stored(StoredPad, pad)
    if layout and tag_size is None and family is None:
        return Subject(layout.family, layout)
    try:
        return Subject(
            family_name(family or (layout.family if layout else DEFAULT_FAMILY)), tag_size=tag_size
        )
    except ValueError as error:
        raise InputError(f"--family: {error}") from None


def _why_no_pose(subject: Subject, calibration: Calibration | None) -> list[str]:
    needs = []
    if calibration is None:
        needs.append("the camera's calibration (--camera; `alight calibrate` makes one)")
    if subject.pad is None and subject.tag_size is None:
        needs.append("the size of what is seen (--pad or --tag-size)")
    return [f"No pose is given, since that needs {' and '.join(needs)}."] if needs else []


def _read_ahead(pictures: Generator[Picture, None, None]) -> Generator[Picture, None, None]:
    """Decodes on a second thread, which on large frames takes longer than tracking does."""
    with closing(pictures), ThreadPoolExecutor(1) as decoder:
        coming = decoder.submit(list, islice(pictures, READ_AHEAD))
        while batch := coming.result():
            coming = decoder.submit(list, islice(pictures, READ_AHEAD))
            yield from batch
