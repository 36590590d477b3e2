"""The tracker beside the stock AprilTag detector and cv2.aruco: speed, reach, accuracy and false locks.

python benchmarks/perception.py [--size 0.2] [--only speed] [--photos FOLDER]
"""

import argparse
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
import perception_scenes as scenes
from perception_photos import census, read_photos, turn_errors
from perception_scenes import FRAME_RATE, PAD, VGA, hover, relative_miss, true_pose
from perception_speed import peers, speed_rows
from scenarios import print_table

from alight.configs.pad import PadLayout, PadTag
from alight.frames import norm
from alight.messages import Frame, Hint
from alight.perception.camera import Image
from alight.perception.detector import StockDetector
from alight.perception.tracker import Tracker
from alight.sim.exposure import Exposure, Imaging
from alight.sim.renderer import Renderer

Rows = Iterator[list[str]]
HEIGHTS = (0.3, 0.6, 1.2, 2.0, 3.0, 4.5)
CLEAN_START = 2
HELD_MISS = 0.05
FLIPPED = math.radians(10)
STRETCH = 50
PAD_IDS = {tag.id for tag in PAD.tags}


def _percent(outcomes: list[bool]) -> str:
    return f"{np.mean(outcomes):.1%}".replace("%", " %")


def _peers_found(images: list[Image]) -> list[str]:
    return [
        _percent([bool(PAD_IDS.intersection(peer(image))) for image in images]) for peer in peers().values()
    ]


def reach_rows(views: int) -> Rows:
    """Each frame is the first that its tracker has seen, so only the cheap search runs."""
    yield ["Pad found at first sight from", "alight", *peers()]
    for height in (0.1, 1.0, 4.0, 6.0, 7.0, 8.0, 9.0):
        exposures = [next(hover([height], seed, wander=0.35)) for seed in range(views)]
        images = [Renderer(VGA, PAD, Imaging(), seed).render(view) for seed, view in enumerate(exposures)]
        found = [Tracker(VGA, PAD).track(Frame(0, 0.0, image)).pad is not None for image in images]
        yield [f"{height:g} m", _percent(found), *_peers_found(images)]


def accuracy_rows(frames: int) -> Rows:
    """With a lens free of distortion, which the stock pose cannot model, and for each tag's own centre."""
    lens, stock = VGA.model_copy(update={"distortion": ()}), StockDetector(quad_decimate=1.0)
    intrinsics = (lens.fx, lens.fy, lens.cx + 0.5, lens.cy + 0.5)
    tags = {tag.id: tag for tag in PAD.tags}
    yield ["Height", "Median error, alight", "Stock, one tag", "Ratio", "Flipped, alight"]
    for height in (0.2, 0.5, 1.0, 2.0, 4.0, 6.0, 8.0):
        ours, theirs, flips = [], [], 0
        for seed in range(frames // 10):
            renderer, tracker = Renderer(lens, PAD, Imaging(), seed), Tracker(lens, PAD)
            for index, exposure in enumerate(hover([height] * 10, seed)):
                image = renderer.render(exposure)
                if fix := tracker.track(Frame(index, index / FRAME_RATE, image)).pad:
                    ours.append(relative_miss(fix, exposure))
                    flips += scenes.errors(fix, exposure)[2] * math.sqrt(2) > FLIPPED
                if index % 5 == 0 and (found := stock.detect(image, True, intrinsics, 1.0)):
                    largest = max(found, key=lambda seen: tags[seen.tag_id].size)
                    tag = tags[largest.tag_id]
                    truth = true_pose(exposure).apply((tag.x, tag.y, 0.0))
                    theirs.append(math.dist(largest.pose_t.ravel() * tag.size, truth) / norm(truth))
        ours_median, stock_median = np.median(ours) * 100, np.median(theirs) * 100
        ratio = f"1/{stock_median / ours_median:.0f}"
        yield [
            f"{height:g} m",
            f"{ours_median:.3f} %",
            f"{stock_median:.2f} %",
            ratio,
            f"{flips} of {len(ours)}",
        ]


def _held(imaging: Imaging, spoil: Callable[[Renderer, Exposure, int], Image], frames: int) -> list[str]:
    """After a clean start, every frame is spoilt. Held means a position within 5 % of the range."""
    held, sample = [], []
    for seed, height in enumerate(HEIGHTS):
        renderer, tracker = Renderer(VGA, PAD, imaging, seed), Tracker(VGA, PAD)
        for index, exposure in enumerate(hover([height] * (CLEAN_START + frames), seed)):
            image = renderer.render(exposure) if index < CLEAN_START else spoil(renderer, exposure, index)
            fix = tracker.track(Frame(index, index / FRAME_RATE, image)).pad
            if index >= CLEAN_START:
                held.append(fix is not None and relative_miss(fix, exposure) < HELD_MISS)
                sample += [image] * (index % 5 == 0)
    return [_percent(held), *_peers_found(sample)]


def hardship_rows(frames: int) -> Rows:
    def blurred(streak: float) -> Callable[[Renderer, Exposure, int], Image]:
        return lambda renderer, view, index: renderer.render(scenes.swung(view, streak, index * 0.1))

    yield ["Pad held, 0.3 to 4.5 m", "alight", *peers()]
    yield ["Clean", *_held(Imaging(), blurred(0), frames)]
    yield ["25 px of motion blur", *_held(scenes.LONG_EXPOSURE, blurred(25), frames)]
    for name, stripes in scenes.STRIPES.items():

        def cover(renderer: Renderer, view: Exposure, _: int, stripes=stripes) -> Image:
            return scenes.covered(renderer.render(view), view, stripes)

        yield [f"A third covered: {name}", *_held(Imaging(), cover, frames)]
    murky = Imaging(exposure_time=0.015, shadow=True, foreign_tags=True)
    yield ["Shadow, foreign tags and 8 px of blur", *_held(murky, blurred(8), frames)]


def _decoy(random: np.random.Generator) -> PadLayout:
    """A grid of the pad's own tags in the wrong places, or in sequence as on a calibration board."""
    ids = (
        random.permutation(len(PAD.tags))[:9] if random.random() < 0.5 else random.integers(16) + np.arange(9)
    )
    tags = [
        PadTag(id=int(n), size=0.24, x=(at % 3 - 1) * 0.3, y=(1 - at // 3) * 0.3) for at, n in enumerate(ids)
    ]
    return PadLayout(size=(1.0, 1.0), tags=tuple(tags))


def _waved(photo: Image, random: np.random.Generator) -> Iterator[Image]:
    """A photo, seen by a camera that turns and zooms."""
    angle, zoom = random.uniform(0, 360), random.uniform(0.6, 1.5)
    centre = np.array(photo.shape[::-1]) / 2
    for index in range(STRETCH):
        warp = cv2.getRotationMatrix2D(centre, angle + index, zoom * 1.005**index)
        warp[:, 2] += (VGA.cx, VGA.cy) - centre
        yield cv2.warpAffine(photo, warp, (VGA.width, VGA.height), borderMode=cv2.BORDER_REPLICATE)


def false_lock_rows(frames: int, photos: list[Image]) -> Rows:
    """In one stretch of five the pad has only just vanished, and a hint insists that it is still there."""
    random = np.random.default_rng(0)
    decoys = [_decoy(random) for _ in range(3)]
    kinds = ["Ground", "Ground", "The pad's tags in other layouts", "Real photos" if photos else "Ground"]
    counts = {kind: [0, 0] for kind in kinds}
    for seed in range(frames // STRETCH):
        kind, height = kinds[seed % len(kinds)], float(random.choice(HEIGHTS))
        path, tracker, hint = list(hover([height] * STRETCH, seed)), Tracker(VGA, PAD), None
        renderer = Renderer(VGA, PAD, Imaging(), seed)
        if seed % 5 == 0:
            tracker.track(Frame(0, 0.0, renderer.render(path[0])))
            hint = Hint(true_pose(path[0]), 0.05)
        if kind == "Ground":
            images: Iterable[Image] = (
                renderer.render(scenes.view(height, 30 + n * 0.1)) for n in range(STRETCH)
            )
        elif kind == "Real photos":
            images = _waved(photos[seed // len(kinds) % len(photos)], random)
        else:
            images = map(Renderer(VGA, decoys[seed % len(decoys)], Imaging(), seed).render, path)
        for index, image in enumerate(images, 1):
            sighting = tracker.track(Frame(index, index / FRAME_RATE, image), hint)
            counts[kind][0] += 1
            counts[kind][1] += bool(sighting and sighting.pad)
    yield ["Without the pad", "Frames", "False locks"]
    yield from ([kind, str(seen), str(locks)] for kind, (seen, locks) in counts.items())


def photo_rows(folder: Path) -> Rows:
    found = census(folder)
    yield [
        "Photos",
        "Tags, stock",
        "Tags, alight",
        "Missed",
        "Ids not in the authors' list",
        "Worst known turn",
    ]
    yield [*map(str, found), f"{max(turn_errors(folder)):.1f}° off"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1.0, help="Scales the number of frames.")
    parser.add_argument("--photos", type=Path, help="A folder that holds `room` and `duckietown`.")
    tables = {
        "speed": lambda: speed_rows(scaled(120, step=20, least=40)),
        "reach": lambda: reach_rows(scaled(40)),
        "accuracy": lambda: accuracy_rows(scaled(100, step=10)),
        "hardship": lambda: hardship_rows(scaled(60, step=5)),
        "false-locks": lambda: false_lock_rows(
            scaled(10_000, step=4 * STRETCH),
            list(read_photos(options.photos).values()) if options.photos else [],
        ),
        "photos": lambda: photo_rows(options.photos) if options.photos else iter(()),
    }
    parser.add_argument("--only", choices=tables, action="append")
    options = parser.parse_args()

    def scaled(count: int, step: int = 1, least: int = 0) -> int:
        return max(round(count * options.size / step) * step, step, least)

    cv2.setNumThreads(1)
    for name in options.only or tables:
        rows = tables[name]()
        if header := next(rows, None):
            print_table(header, rows)


if __name__ == "__main__":
    main()
