"""`alight pad`: print or design a pad, and learn from how high it is read."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.lengths import parse_sheet
from alight.cli.options import JsonOption
from alight.cli.output import print_json, warn
from alight.errors import InputError

if TYPE_CHECKING:
    from alight.configs.pad import PadLayout


def register(app: typer.Typer) -> None:
    app.command("pad")(pad_command)


def pad_command(
    pad: Annotated[
        str | None, typer.Argument(metavar="[PAD]", help="A built-in pad or a pad file. By default, deck-1m.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .pdf, .svg or .png. Its pad file goes beside it.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="Design a layout for this sheet: 0.6, 60cm, 80x60cm.")
    ] = None,
    family: Annotated[str | None, typer.Option(metavar="NAME", help="Use another AprilTag family.")] = None,
    first_id: Annotated[int, typer.Option(metavar="N", min=0, help="Add this to every tag's id.")] = 0,
    paper: Annotated[
        str, typer.Option(metavar="NAME", help="For a PDF: a4, letter, a3, or whole for one large page.")
    ] = "a4",
    dpi: Annotated[int | None, typer.Option(metavar="N", min=10, max=2400, help="For a PNG.")] = None,
    camera: Annotated[
        str, typer.Option(metavar="FILE", help="Tell the heights from which this camera reads the pad.")
    ] = "wide-vga",
    as_json: JsonOption = False,
) -> None:
    """Print a pad at true scale, or design one for a given size."""
    from alight.configs.calibration import StoredCalibration
    from alight.configs.loading import load_stored
    from alight.runtime.printing.files import write_pad
    from alight.runtime.printing.heights import readable_heights

    layout = _choose_layout(pad, size, family, first_id)
    heights = readable_heights(layout, load_stored(StoredCalibration, camera))
    printed = write_pad(layout, out, paper=paper, dpi=dpi) if out else None
    if as_json:
        facts = {"family": layout.family, "size_m": layout.size, "tags": len(layout.tags)}
        print_json(facts | {"camera": camera, "readable_m": heights} | (vars(printed) if printed else {}))
        return
    print(f"{layout.size[0]:g} × {layout.size[1]:g} m, {layout.family}, tags: {len(layout.tags)}.")
    spans = " and ".join(f"from {nearest:.2f} to {furthest:.2f} m" for nearest, furthest in heights)
    print(f"The camera {camera} reads it {spans or 'from nowhere straight'} above the landing point.")
    if len(heights) > 1:
        warn("It is lost between those heights. Add tags of a middle size near the landing point.")
    if printed is None:
        print("Add --out pad.pdf to print it.")
        return
    print(
        f"Wrote {printed.file}."
        + f" Its pad file is {printed.pad_file}." * (printed.file != printed.pad_file)
    )
    if printed.pages:
        print(f"Pages: {printed.pages}. Print at 100 %, not 'fit to page', and measure the result.")


def _choose_layout(pad: str | None, size: str | None, family: str | None, first_id: int) -> "PadLayout":
    from alight.configs.loading import load_section, load_stored
    from alight.configs.pad import DEFAULT_FAMILY, PadLayout, StoredPad, family_name
    from alight.runtime.printing.design import design_pad

    if pad and size:
        raise InputError("give either a pad or --size, which designs a new one")
    try:
        family = family and family_name(family)
    except ValueError as error:
        raise InputError(f"--family: {error}") from None
    if size:
        layout = design_pad(*parse_sheet(size, "--size"), family or DEFAULT_FAMILY)
    else:
        layout = load_stored(StoredPad, pad or "deck-1m")
    tags = [tag.model_dump() | {"id": tag.id + first_id} for tag in layout.tags]
    changed = {"family": family or layout.family, "size": list(layout.size), "tags": tags}
    return load_section(PadLayout, changed, "with this --family and --first-id")
