"""What every kind of footage gives: grey pictures, one at a time, so that memory stays flat."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from alight.configs.calibration import Calibration
from alight.configs.pad import PadLayout
from alight.errors import InputError

MIN_SIDE = 16
MAX_SIDE = 8192
LISTED_FAULTS = 10
ROTATIONS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    index: int
    time: float
    """Seconds since the first picture."""
    image: NDArray[np.uint8]
    file: str | None = None
    turns: int = 0
    """The quarter turns clockwise that the file asked for, which `image` has had."""


class Footage(ABC):
    continuous = True
    """Each picture follows from the one before, so the pad can be tracked from one to the next."""
    length: int | None = None
    """How many pictures to expect, where the file says."""
    option: str | None = None
    """The command-line option that this kind of footage takes."""
    calibration: Calibration | None = None
    pad: PadLayout | None = None

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []
        self.faults: list[str] = []
        """Where it was damaged. Complete once `pictures` has ended."""

    def pictures(self) -> Generator[Picture, None, None]:
        """All that can be read. Damage goes to `faults`, unless nothing is left: that is an InputError."""
        picture = None
        for picture in self._read():
            yield picture
        if picture is None:
            raise InputError(
                f"{self.path}: no picture in it can be read. {' '.join(self.faults[:1])}".strip()
            )

    @abstractmethod
    def _read(self) -> Generator[Picture, None, None]: ...

    def _note_fault(self, sentence: str) -> None:
        if len(self.faults) < LISTED_FAULTS:
            self.faults.append(sentence)
        elif len(self.faults) == LISTED_FAULTS:
            self.faults.append("More is damaged further on.")


def require_readable_size(width: int, height: int) -> None:
    if min(width, height) < MIN_SIDE or max(width, height) > MAX_SIDE:
        raise ValueError(f"it is {width}×{height}, and each side must be {MIN_SIDE} to {MAX_SIDE} px")


def turned(image: NDArray[np.uint8], turns: int) -> NDArray[np.uint8]:
    """After `turns` quarter turns clockwise, with its rows contiguous as the detector needs."""
    if turns % 4 == 0:
        return np.ascontiguousarray(image)
    return np.asarray(cv2.rotate(image, ROTATIONS[turns % 4]), np.uint8)


def eight_bit(deep: NDArray[Any]) -> NDArray[np.uint8]:
    """Stretches to the brightest pixel, since 10- and 12-bit cameras leave the top of 16 bits empty."""
    return (deep * (255 / max(float(deep.max()), 1.0))).astype(np.uint8)
