"""One self-contained HTML page for every report. Whatever text it is given stays text."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

import alight
from alight.configs.files import write_file
from alight.records.charts import Chart
from alight.records.strips import Strip


@dataclass(frozen=True, slots=True)
class Badge:
    """A verdict, beside the title or as a cell of a table."""

    text: str
    tone: Literal["good", "warn", "bad"]


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str


@dataclass(frozen=True, slots=True)
class Facts:
    """The headline figures, by label."""

    values: Mapping[str, object]


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True, slots=True)
class Listing:
    """Preformatted text, folded away until its title is clicked."""

    title: str
    text: str


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    caption: str = ""

    @property
    def url(self) -> str:
        return f"data:image/jpeg;base64,{b64encode(self.jpeg).decode()}"


Block = Heading | Paragraph | Facts | Table | Listing | Picture | Chart | Strip


def render_page(title: str, blocks: Iterable[Block], subtitle: str = "", badge: Badge | None = None) -> str:
    """Neighbouring charts share a grid, and so do neighbouring pictures."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.tests["badge"] = lambda value: isinstance(value, Badge)
    groups = [(kind.__name__, list(group)) for kind, group in groupby(blocks, type)]
    return templates.get_template("page.html").render(
        title=title, subtitle=subtitle, badge=badge, groups=groups, version=alight.__version__
    )


def write_page(
    path: Path,
    title: str,
    blocks: Iterable[Block],
    subtitle: str = "",
    badge: Badge | None = None,
    *,
    overwrite: bool = False,
) -> None:
    page = render_page(title, blocks, subtitle, badge)
    write_file(path, page.encode(errors="backslashreplace"), overwrite=overwrite)
