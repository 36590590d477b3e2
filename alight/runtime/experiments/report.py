"""One page with the claims and plots of the experiments that were run."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from alight.records.charts import Chart, Series
from alight.records.page import Badge, Block, Heading, Paragraph, Table, write_page
from alight.runtime.experiments.claims import Plot, Reproduction

COLUMNS = ("Claim", "Published", "Measured", "Holds")


def write_report(path: Path, reproductions: Sequence[Reproduction]) -> None:
    verdicts = [claim.holds for reproduction in reproductions for claim in reproduction.claims]
    blocks = [block for reproduction in reproductions for block in _section(reproduction)]
    subtitle = f"{sum(verdicts)} of {len(verdicts)} claims hold. Every measured figure comes from simulation."
    write_page(path, "The papers' experiments", blocks, subtitle=subtitle)


def _section(reproduction: Reproduction) -> Iterator[Block]:
    yield Heading(reproduction.title)
    yield Paragraph(f"Paper: {reproduction.citation}")
    yield Paragraph(reproduction.setup)
    rows = [
        (
            claim.claim,
            claim.published,
            claim.measured,
            Badge("yes", "good") if claim.holds else Badge("no", "bad"),
        )
        for claim in reproduction.claims
    ]
    yield Table(COLUMNS, rows)
    yield from map(_chart, reproduction.plots)


def _chart(plot: Plot) -> Chart:
    series = [
        Series(
            name,
            np.asarray(xs, float).tolist(),
            np.asarray(ys, float).tolist(),
            "marked" if plot.markers else "line",
        )
        for name, (xs, ys) in plot.curves.items()
    ]
    return Chart(plot.title, plot.x_label, plot.y_label, series, log_y=plot.log_y)
