"""From footage of a target to a calibration, or to the reason why that footage cannot give one."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import ValidationError

from alight.configs.calibration import Calibration, require_plausible
from alight.errors import FlightError, InputError
from alight.runtime.calibrating.fitting import FISHEYE, LensFit, fit_lens
from alight.runtime.calibrating.selection import covered, varied
from alight.runtime.calibrating.targets import Target, View
from alight.vehicles.footage.footage import Footage, turned

MODELS = {
    "auto": ("pinhole", "pinhole with k3", FISHEYE, "rational"),
    "pinhole": ("pinhole", "pinhole with k3"),
    "rational": ("rational",),
    "fisheye": (FISHEYE,),
}
WORTH_MORE_TERMS = 0.85
"""A later model must cut the error to this share. Idle terms bend wildly where the target never went."""
FRAMES_EXAMINED = 150
FEWEST_VIEWS = 6
OUTLIER_RATIO = 2.5
MAX_ERROR = 1.5
ERROR_REFERENCE_SIDE = 1000
"""In longer pictures than this, the allowed error grows with the picture."""
MIN_TILT_SPREAD = math.radians(15)
MAX_FOCAL_SIGMA = 0.005
MIN_COVERAGE = 0.35
GOOD_COVERAGE = 0.7
NINTHS = ("top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right")


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    error_px: float
    """The root mean square of the reprojection errors."""
    focal_sigma: float
    """The focal length's standard deviation, as a share of it."""
    coverage: float
    tilt_spread_deg: float
    views_found: int
    views_used: int
    warnings: tuple[str, ...]


def calibrate(
    footage: Footage, target: Target, model: str = "auto", on_picture: Callable[[], object] = lambda: None
) -> Calibrated:
    """Raises FlightError, with what to do differently, where the footage cannot give a sound result."""
    if model not in MODELS:
        raise InputError(f"--model: '{model}' is not one of {', '.join(MODELS)}")
    by_size = _collect(footage, target, on_picture)
    if not by_size:
        raise FlightError(f"no picture in {footage.path} shows {target.description}")
    size = max(by_size, key=lambda size: len(by_size[size]))
    found = by_size.pop(size)
    warnings = [f"pictures of {w}×{h} were left out, as most are {size[0]}×{size[1]}." for w, h in by_size]
    views = varied(found, size)
    if len(views) < FEWEST_VIEWS:
        raise FlightError(
            f"only {len(views)} different views show {target.description}, and {FEWEST_VIEWS} are the least. "
            "Take about twenty, from different places and angles."
        )
    fit = _best_fit(MODELS[model], views, size)
    sound = fit.view_errors <= OUTLIER_RATIO * np.median(fit.view_errors)
    if FEWEST_VIEWS <= sound.sum() < len(views):
        fit = _best_fit(MODELS[model], [view for view, keep in zip(views, sound, strict=True) if keep], size)
    coverage = float(covered(fit.views, size).mean())
    _require_sound(fit, coverage, size)
    if coverage < GOOD_COVERAGE:
        warnings.append(_advice(fit.views, size))
    return Calibrated(
        calibration=_calibration(fit, size),
        error_px=fit.error,
        focal_sigma=fit.focal_sigma,
        coverage=coverage,
        tilt_spread_deg=math.degrees(fit.tilt_spread),
        views_found=len(found),
        views_used=len(fit.views),
        warnings=(*footage.faults, *warnings),
    )


def _collect(
    footage: Footage, target: Target, on_picture: Callable[[], object]
) -> dict[tuple[int, int], list[View]]:
    """The views of the target, by the size of their pictures."""
    views: dict[tuple[int, int], list[View]] = defaultdict(list)
    first, shown_in, due = None, None, 0
    for count, picture in enumerate(footage.pictures()):
        on_picture()
        first = first or picture
        # A phone that points down turns its photos at random. The lens stays as it was.
        image = turned(picture.image, first.turns - picture.turns)
        size = (image.shape[1], image.shape[0])
        if footage.continuous and shown_in is not None and shown_in.shape == image.shape:
            views[size][-1] = views[size][-1].moving_to(shown_in, image)
        shown_in = None
        if count >= due or not footage.continuous:
            due = count + 1 + max(footage.length or 0, count) // FRAMES_EXAMINED
            if view := target.find(image):
                views[size].append(view)
                shown_in = image
    return views


def _best_fit(lenses: Sequence[str], views: Sequence[View], size: tuple[int, int]) -> LensFit:
    fits = [fit for lens in lenses if (fit := fit_lens(lens, views, size))]
    if not fits:
        raise FlightError("no lens fits these views. Check the target's description, and tilt it more.")
    best, *others = [fit for fit in fits if _is_plausible(fit, size)] or fits
    for fit in others:
        if fit.error < WORTH_MORE_TERMS * best.error:
            best = fit
    return best


def _is_plausible(fit: LensFit, size: tuple[int, int]) -> bool:
    try:
        _calibration(fit, size)
    except FlightError:
        return False
    return True


def _require_sound(fit: LensFit, coverage: float, size: tuple[int, int]) -> None:
    allowed = MAX_ERROR * max(1.0, max(size) / ERROR_REFERENCE_SIDE)
    if fit.error > allowed:
        raise FlightError(
            f"the best fit misses by {fit.error:.1f} px, and {allowed:.1f} px is the most allowed. "
            "Check that the target is the one named and lies flat. Move slowly, fix the zoom, "
            "and turn stabilisation off."
        )
    if fit.tilt_spread < MIN_TILT_SPREAD:
        raise FlightError(
            "the target is at nearly the same tilt in every view, so focal length cannot be told "
            "from distance. Tilt it by 30° to 45°, in several directions."
        )
    if coverage < MIN_COVERAGE:
        raise FlightError(_advice(fit.views, size))
    if fit.focal_sigma > MAX_FOCAL_SIGMA:
        raise FlightError(
            f"these views fix the focal length only to ±{fit.focal_sigma:.1%}, and {MAX_FOCAL_SIGMA:.1%} "
            "is the most allowed. Take more, closer up, with the target tilted by 30° to 45°."
        )


def _calibration(fit: LensFit, size: tuple[int, int]) -> Calibration:
    (fx, _, cx), (_, fy, cy), _ = fit.matrix.tolist()
    lens = {"model": FISHEYE if fit.lens == FISHEYE else "pinhole", "distortion": fit.distortion.tolist()}
    geometry = {"width": size[0], "height": size[1], "fx": fx, "fy": fy, "cx": cx, "cy": cy}
    try:
        return require_plausible(Calibration.model_validate(geometry | lens))
    except ValueError as error:
        cause = "the fit has failed" if isinstance(error, ValidationError) else error
        raise FlightError(f"{cause}. Take more views, with the target in the picture's corners.") from None


def _advice(views: Sequence[View], size: tuple[int, int]) -> str:
    grid = covered(views, size)
    ninths = [part.mean() for band in np.array_split(grid, 3) for part in np.array_split(band, 3, axis=1)]
    thin = [name for name, share in zip(NINTHS, ninths, strict=True) if share < GOOD_COVERAGE]
    return f"the target covered only {grid.mean():.0%} of the picture. Take more views: {', '.join(thin)}."
