"""Pictures with the result drawn on them: a few for the report, and all of them as a video."""

from pathlib import Path
from typing import TYPE_CHECKING

import cv2

from alight.frames import norm
from alight.perception.camera import CameraModel, Image
from alight.records import page
from alight.records.annotation import annotate, jpeg
from alight.runtime.replay.reading import Seen
from alight.vehicles.footage.footage import Picture

if TYPE_CHECKING:
    from alight.records.video import VideoWriter

STILLS = 6
STILL_WIDTH = 640


class Annotated:
    def __init__(self, video: Path | None, length: int | None) -> None:
        self._kept: list[tuple[Picture, Seen, CameraModel | None]] = []
        self._stride = -(-(length or 1) // STILLS)
        self._count = 0
        self._video: VideoWriter | None = None
        if video:
            from alight.records import video as encoding

            self._video = encoding.VideoWriter(video)

    def add(self, picture: Picture, seen: Seen, camera: CameraModel | None) -> None:
        if len(self._kept) == STILLS and self._count % self._stride == 0:
            self._kept, self._stride = self._kept[::2], 2 * self._stride
        if self._count % self._stride == 0:
            self._kept.append((picture, seen, camera))
        self._count += 1
        if self._video:
            self._video.write(_drawn(picture, seen, camera), picture.time)

    def stills(self) -> list[page.Picture]:
        """Evenly spread over the footage."""
        return [
            page.Picture(jpeg(_reduced(_drawn(picture, seen, camera))), "; ".join(_caption(picture, seen)))
            for picture, seen, camera in self._kept
        ]

    def close(self) -> None:
        if self._video:
            self._video.close()


def _caption(picture: Picture, seen: Seen) -> tuple[str, str]:
    place = picture.file or f"{picture.time:.2f} s, frame {picture.index}"
    found = f"range {norm(seen.pose.position):.2f} m" if seen.pose else f"tags: {len(seen.sighting.tags)}"
    return place, found


def _drawn(picture: Picture, seen: Seen, camera: CameraModel | None) -> Image:
    return annotate(picture.image, seen.sighting, _caption(picture, seen), camera)


def _reduced(image: Image) -> Image:
    while image.shape[1] > 1.5 * STILL_WIDTH:
        image = cv2.pyrDown(image)  # type: ignore[assignment]
    return image
