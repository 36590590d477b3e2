"""The AprilTag library: its detector and its code books.

The library is called directly. Its Python wrappers copy each image row by row, always build the largest
decoding table (gigabytes for some families) and free their memory in the wrong order.
"""

import ctypes
import threading
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from alight.configs.pad import FAMILIES
from alight.perception.camera import Image, Points

try:
    import pupil_apriltags as apriltags
except ImportError:
    import pyapriltags as apriltags

SMALLEST_IMAGE = 16
PIXEL_CENTRE = 0.5 + 0.5j
BLACK, WHITE = 0, 255


class Detection(NamedTuple):
    id: int
    corners: Points
    """Bottom-left, bottom-right, top-right and top-left as printed, in OpenCV's pixel convention."""


class _Picture(ctypes.Structure):
    _fields_ = (*((name, ctypes.c_int) for name in ("width", "height", "stride")), ("rows", ctypes.c_void_p))


class _CodeBook(ctypes.Structure):
    _fields_ = (
        ("count", ctypes.c_uint32),
        ("codes", ctypes.POINTER(ctypes.c_uint64)),
        ("square_cells", ctypes.c_int),
        ("total_cells", ctypes.c_int),
        ("bits_outside", ctypes.c_bool),
        ("bits", ctypes.c_uint32),
        ("columns", ctypes.POINTER(ctypes.c_int32)),
        ("rows", ctypes.POINTER(ctypes.c_int32)),
    )


class _Options(ctypes.Structure):
    _fields_ = (
        ("threads", ctypes.c_int),
        ("decimation_and_blur", ctypes.c_float * 2),
        ("refine_edges", ctypes.c_int),
        ("sharpening", ctypes.c_double),
        ("debug", ctypes.c_int),
        ("shortest_outline", ctypes.c_int),
        ("most_corners", ctypes.c_int),
        ("line_fitting", ctypes.c_float * 3),
        ("least_contrast", ctypes.c_int),
    )


class _Found(ctypes.Structure):
    _fields_ = (
        ("code_book", ctypes.c_void_p),
        ("id", ctypes.c_int),
        ("corrected_bits", ctypes.c_int),
        ("margin", ctypes.c_float),
        ("homography", ctypes.c_void_p),
        ("centre", ctypes.c_double * 2),
        ("corners", ctypes.c_double * 8),
    )


class _FoundList(ctypes.Structure):
    _fields_ = (
        ("item_size", ctypes.c_size_t),
        ("count", ctypes.c_int),
        ("capacity", ctypes.c_int),
        ("items", ctypes.POINTER(ctypes.POINTER(_Found))),
    )


class StockDetector(apriltags.Detector):  # type: ignore[misc]
    """The wrapper's detector, without the destructor that reads memory after freeing it."""

    def __del__(self) -> None:
        pass


def _function(library: Any, name: str, result: Any = None) -> Any:
    function = library[name]
    function.restype = result
    return function


@cache
def _code_book(family: str) -> Any:
    return _function(StockDetector(families="tag16h5").libc, f"{family}_create", ctypes.POINTER(_CodeBook))()


@cache
def tag_cells(family: str, tag_id: int) -> Image:
    """A tag's official bitmap, upright, one pixel a cell."""
    book = _code_book(family).contents
    cells = np.full((book.total_cells, book.total_cells), WHITE, np.uint8)
    start = (book.total_cells - book.square_cells) // 2
    frame = start - 1 if book.bits_outside else start
    cells[frame:-frame, frame:-frame] = BLACK
    cells[frame + 1 : -frame - 1, frame + 1 : -frame - 1] = WHITE
    for bit in range(book.bits):
        is_white = book.codes[tag_id] >> (book.bits - 1 - bit) & 1
        cells[start + book.rows[bit], start + book.columns[bit]] = WHITE if is_white else BLACK
    cells.flags.writeable = False
    return cells


class Detector:
    """Reads the tags of one family at full resolution. Get one from `detector_for`."""

    def __init__(self, family: str) -> None:
        self.square_cells = FAMILIES[family].square_cells
        stock = StockDetector(families="tag16h5", quad_decimate=1.0)
        library, self._handle = stock.libc, stock.tag_detector_ptr
        _function(library, "apriltag_detector_clear_families")(self._handle)
        add_family = _function(library, "apriltag_detector_add_family_bits")
        add_family(self._handle, _code_book(family), FAMILIES[family].correctable_bits)
        self._detect = _function(library, "apriltag_detector_detect", ctypes.POINTER(_FoundList))
        self._release = _function(library, "apriltag_detections_destroy")
        self._options = ctypes.cast(self._handle, ctypes.POINTER(_Options)).contents
        self._stock_outline, self._stock_contrast = (
            self._options.shortest_outline,
            self._options.least_contrast,
        )
        self._one_at_a_time = threading.Lock()

    def detect(self, image: Image, least_contrast: int = 0, shortest_outline: int = 0) -> list[Detection]:
        """Most of the time goes on faint or short outlines, which a caller who knows better can rule out."""
        height, width = image.shape
        if min(height, width) < SMALLEST_IMAGE:
            return []
        packed = np.ascontiguousarray(image, np.uint8)
        with self._one_at_a_time:
            self._options.least_contrast = max(least_contrast, self._stock_contrast)
            self._options.shortest_outline = max(shortest_outline, self._stock_outline)
            found = self._detect(
                self._handle, ctypes.byref(_Picture(width, height, width, packed.ctypes.data))
            )
        tags = [found.contents.items[index].contents for index in range(found.contents.count)]
        detections = [Detection(tag.id, np.frombuffer(tag.corners, complex) - PIXEL_CENTRE) for tag in tags]
        self._release(found)
        return detections


@cache
def detector_for(family: str) -> Detector:
    """One detector for each family, shared by the whole process: each takes tens of megabytes."""
    return Detector(family)
