"""Tells what kind of footage a path is. Each kind's library is imported only when it is needed."""

from pathlib import Path

from alight.errors import InputError
from alight.vehicles.footage.footage import Footage

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".pgm", ".ppm", ".tif", ".tiff", ".webp")
BAG_SUFFIXES = (".bag", ".db3", ".mcap")
PHONE_SUFFIXES = (".heic", ".heif")
FRAME_RATES = (0.001, 10_000)


def open_footage(path: Path, *, fps: float | None = None, topic: str | None = None) -> Footage:
    """`fps` replaces a video's own times, or makes a folder a sequence. `topic` chooses among a bag's."""
    if fps is not None and not FRAME_RATES[0] <= fps <= FRAME_RATES[1]:
        raise InputError(f"--fps must be between {FRAME_RATES[0]} and {FRAME_RATES[1]}")
    try:
        footage = _open_folder(path, fps, topic) if path.is_dir() else _open_file(path, fps, topic)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    for option, value in (("--fps", fps), ("--topic", topic)):
        if value is not None and option != footage.option:
            raise InputError(f"{path}: {option} does not apply to this kind of footage")
    return footage


def _open_folder(folder: Path, fps: float | None, topic: str | None) -> Footage:
    files = [file for file in folder.iterdir() if file.is_file() and not file.name.startswith(".")]
    images = [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES]
    recordings = [file for file in files if file.suffix in BAG_SUFFIXES]
    if recordings and (folder / "metadata.yaml").exists():
        return _open_bag(folder, topic)
    if images:
        return _open_photos(folder, images, fps)
    if len(recordings) == 1:
        return _open_file(recordings[0], fps, topic)
    raise InputError(f"{folder}: there is no image in it ({' '.join(IMAGE_SUFFIXES)})")


def _open_file(file: Path, fps: float | None, topic: str | None) -> Footage:
    if not file.stat().st_size:
        raise InputError(f"{file}: it is empty, or not an ordinary file")
    suffix = file.suffix.lower()
    if suffix in PHONE_SUFFIXES:
        raise InputError(f"{file}: HEIC photos cannot be read. Export them as JPEG.")
    if suffix in IMAGE_SUFFIXES:
        return _open_photos(file, [file], fps)
    if suffix == ".mcap":
        from alight.records.log.reader import is_log
        from alight.vehicles.footage.recording import Recording

        if is_log(file):
            return Recording(file)
    if suffix in BAG_SUFFIXES:
        return _open_bag(file, topic)
    from alight.vehicles.footage.video import Video

    return Video(file, fps)


def _open_photos(path: Path, files: list[Path], fps: float | None) -> Footage:
    from alight.vehicles.footage.photos import Photos

    return Photos(path, files, fps)


def _open_bag(path: Path, topic: str | None) -> Footage:
    from alight.vehicles.footage.bag import Bag

    return Bag(path, topic)
