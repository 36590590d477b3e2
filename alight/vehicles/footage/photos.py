"""An image, or a folder of them in natural order."""

import re
import struct
import warnings
from collections.abc import Generator
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from alight.errors import InputError
from alight.vehicles.footage.footage import Footage, Picture, eight_bit, require_readable_size

FORMATS = ("JPEG", "PNG", "BMP", "PPM", "TIFF", "WEBP")
EXIF_TURNS = {3: 2, 6: 1, 8: 3}
UNRELATED_RATE = 1.0
"""Photos carry no usable clock, so they are counted one a second."""


class Photos(Footage):
    option = "--fps"

    def __init__(self, path: Path, files: list[Path], fps: float | None = None) -> None:
        """With a frame rate, the files are consecutive frames. Without, they are unrelated."""
        super().__init__(path)
        self._files = sorted(files, key=natural_order)
        self._rate = fps or UNRELATED_RATE
        self.continuous = fps is not None
        self.length = len(files)

    def _read(self) -> Generator[Picture, None, None]:
        for index, file in enumerate(self._files):
            try:
                image, turns = decode_image(file)
            except ValueError as error:
                if file == self.path:
                    raise InputError(f"{file}: {error}") from error
                self._note_fault(f"{file.name} was left out: {error}.")
            else:
                yield Picture(index, index / self._rate, image, file.name, turns)


def natural_order(file: Path) -> tuple[list[int | str], str]:
    """Puts frame2 before frame10."""
    parts = re.split(r"(\d+)", file.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], file.name


def decode_image(source: Path | IO[bytes]) -> tuple[NDArray[np.uint8], int]:
    """The grey picture, upright as EXIF says, and the quarter turns that this took. Raises ValueError."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(source, formats=FORMATS) as image:
            require_readable_size(*image.size)
            image.draft("L", None)
            turns = EXIF_TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1), 0)
            ImageOps.exif_transpose(image, in_place=True)
            return _grey(image), turns
    except UnidentifiedImageError as error:
        raise ValueError(f"it is not an image ({', '.join(FORMATS)})") from error
    except (OSError, SyntaxError, TypeError, struct.error, Image.DecompressionBombError) as error:
        raise ValueError(f"it cannot be read ({error})") from error


def _grey(image: Image.Image) -> NDArray[np.uint8]:
    if image.mode.startswith(("I", "F")):
        return eight_bit(np.asarray(image))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image.convert("L"))
