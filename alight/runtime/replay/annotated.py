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
        self.stills: list[page.Picture] = []
        self._stride = -(-(length or 1) // STILLS)
        self._count = 0
        self._video: VideoWriter | None = None
        if video:
            from alight.records import video as encoding

            self._video = encoding.VideoWriter(video)

    def add(self, picture: Picture, seen: Seen, camera: CameraModel | None) -> None:
        if len(self.stills) == STILLS and self._count % self._stride == 0:
            self.stills, self._stride = self.stills[::2], 2 * self._stride
        is_still = self._count % self._stride == 0
        self._count += 1
        if not (is_still or self._video):
            return
        place = picture.file or f"{picture.time:.2f} s, frame {picture.index}"
        found = f"range {norm(seen.pose.position):.2f} m" if seen.pose else f"tags: {len(seen.sighting.tags)}"
        drawn = annotate(picture.image, seen.sighting, (place, found), camera)
        if self._video:
            self._video.write(drawn, picture.time)
        if is_still:
            self.stills.append(page.Picture(jpeg(_reduced(drawn)), f"{place}; {found}"))

    def close(self) -> None:
        if self._video:
            self._video.close()


def _reduced(image: Image) -> Image:
    while image.shape[1] > 1.5 * STILL_WIDTH:
        image = cv2.pyrDown(image)  # type: ignore[assignment]
    return image
