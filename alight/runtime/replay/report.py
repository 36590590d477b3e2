"""A replay's figures, for the terminal and as a page."""

from collections.abc import Sequence
from pathlib import Path

from alight.records.page import Badge, Block, Facts, Heading, Paragraph, Picture, Table, write_page
from alight.records.strips import Strip
from alight.runtime.replay.expectation import Comparison
from alight.runtime.replay.tally import DETECTED, MILLISECONDS, TIME, Figures, Tally

GOOD_RATE = 0.95


def headline(figures: Figures, continuous: bool) -> dict[str, str]:
    facts = {"Frames": str(figures.frames), "Detected": f"{figures.detection_rate:.1%}"}
    if continuous:
        facts["Gaps"] = str(figures.gaps)
    if figures.gaps:
        facts["Longest gap"] = f"{figures.longest_gaps[0].duration_s:.2f} s"
    if figures.nearest_m is not None:
        facts["Range"] = f"{figures.nearest_m:.2f}–{figures.furthest_m:.2f} m"
    if figures.jitter_m is not None:
        facts["Jitter"] = f"{figures.jitter_m * 1000:.2f} mm"
    facts["Time per frame"] = f"{figures.tracker_ms_median:.1f} ms"
    return facts


def write_report(
    path: Path,
    source: Path,
    tally: Tally,
    figures: Figures,
    remarks: Sequence[str],
    comparison: Comparison | None,
    stills: Sequence[Picture],
) -> None:
    blocks: list[Block] = [Facts(headline(figures, tally.continuous)), *map(Paragraph, remarks)]
    if comparison and comparison.differences:
        blocks += [
            Heading("Differences"),
            Table(["From the expected result"], [[d] for d in comparison.differences]),
        ]
    if figures.frames > 1:
        blocks += _charts(tally, figures)
    blocks += stills
    if figures.gaps:
        rows = [(f"{gap.start_s:.2f}", f"{gap.duration_s:.2f}", gap.frames) for gap in figures.longest_gaps]
        blocks += [Heading("Longest gaps"), Table(("From, s", "For, s", "Frames"), rows)]
    if figures.frames_by_tag:
        blocks += [
            Heading("Tags"),
            Table(("Id", "Frames in which it was read"), list(figures.frames_by_tag.items())),
        ]
    write_page(path, f"Replay of {source.absolute().name}", blocks, badge=_badge(figures, comparison))


def _charts(tally: Tally, figures: Figures) -> list[Strip]:
    curves = {"Detected (1) or not (0)": tally.table[:, DETECTED]}
    if figures.nearest_m is not None:
        curves["Range, m"] = tally.ranges
    curves["Time in the tracker, ms"] = tally.table[:, MILLISECONDS]
    unit = "s" if tally.continuous else ""
    return [Strip(title, tally.table[:, TIME], values, unit) for title, values in curves.items()]


def _badge(figures: Figures, comparison: Comparison | None) -> Badge:
    if comparison:
        return Badge("as expected", "good") if comparison.matches else Badge("not as expected", "bad")
    if not figures.detected_frames:
        return Badge("nothing detected", "bad")
    return Badge(
        f"{figures.detection_rate:.0%} detected", "good" if figures.detection_rate >= GOOD_RATE else "warn"
    )
