"""Writes a pad for printing, and beside it the pad file that describes that print."""

from dataclasses import dataclass
from pathlib import Path

from alight.configs.files import check_writable, write_file, write_yaml
from alight.configs.loading import load_stored
from alight.configs.pad import PadLayout, StoredPad
from alight.errors import InputError
from alight.runtime.printing.pdf import pad_pdf
from alight.runtime.printing.pictures import pad_png, pad_svg
from alight.runtime.printing.tiling import tile_pad

COMMENT = "Metres from the landing point, as printed: x right, y up. `size` is the edge of the tag's square."


@dataclass(frozen=True)
class Printed:
    file: Path
    pad_file: Path
    pages: int | None = None


def write_pad(pad: PadLayout, out: Path, *, paper: str = "a4", dpi: float | None = None) -> Printed:
    """The suffix of `out` chooses the format. With `.yaml`, only the pad file is written."""
    suffix = out.suffix.lower()
    if suffix not in (".pdf", ".png", ".svg", ".yaml", ".yml"):
        raise InputError(f"--out {out}: end the name in .pdf, .png, .svg or .yaml")
    check_writable(out)
    if suffix in (".yaml", ".yml"):
        write_yaml(out, pad, comment=COMMENT)
        return Printed(out, out)
    pad_file = out.with_suffix(".yaml")
    if pad_file.exists() and not _describes(pad_file, pad):
        raise InputError(f"{pad_file} already exists and is not this pad; choose another name for --out")
    tiling = tile_pad(pad, paper) if suffix == ".pdf" else None
    if tiling:
        write_file(out, pad_pdf(pad, tiling, out.stem))
    else:
        write_file(out, pad_svg(pad) if suffix == ".svg" else pad_png(pad, dpi))
    if not pad_file.exists():
        write_yaml(pad_file, pad, comment=COMMENT)
    return Printed(out, pad_file, len(tiling.tiles) if tiling else None)


def _describes(pad_file: Path, pad: PadLayout) -> bool:
    try:
        return bool(load_stored(StoredPad, pad_file) == pad)
    except InputError:
        return False
