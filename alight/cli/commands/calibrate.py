"""`alight calibrate`: a camera's calibration, from a video or photos of a flat target."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.lengths import parse_grid
from alight.cli.options import JsonOption
from alight.cli.output import print_json, warn
from alight.cli.progress import progress_bar
from alight.errors import InputError

if TYPE_CHECKING:
    from alight.runtime.calibrating.calibrate import Calibrated
    from alight.runtime.calibrating.targets import Target


def register(app: typer.Typer) -> None:
    app.command("calibrate")(calibrate_command)


def calibrate_command(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="A video, a folder of photos or a ROS bag.")
    ],
    pad: Annotated[
        str | None,
        typer.Option("--pad", metavar="PAD", help="The target is this pad. By default, any built-in pad."),
    ] = None,
    chessboard: Annotated[
        str | None, typer.Option(metavar="9x6", help="The target is a chessboard with these inner corners.")
    ] = None,
    charuco: Annotated[
        str | None, typer.Option(metavar="7x5", help="The target is a ChArUco board with these squares.")
    ] = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="auto, pinhole, rational or fisheye.")] = "auto",
    topic: Annotated[str | None, typer.Option(metavar="NAME", help="A bag's image topic.")] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Written as ROS camera_info.")] = Path(
        "camera.yaml"
    ),
    as_json: JsonOption = False,
) -> None:
    """Calibrate a camera from footage of a pad, a chessboard or a ChArUco board."""
    from alight.configs.camera_info import camera_info_yaml
    from alight.configs.files import check_writable, write_file
    from alight.runtime.calibrating.calibrate import calibrate
    from alight.vehicles.footage.opening import open_footage

    target = _choose_target(pad, chessboard, charuco)
    check_writable(out)
    footage = open_footage(source, topic=topic)
    with progress_bar(footage.length) as update:
        result = calibrate(footage, target, model.lower(), lambda: update(advance=1))
    write_file(out, camera_info_yaml(result.calibration))
    for warning in result.warnings:
        warn(f"warning: {warning}")
    if as_json:
        figures = {name: value for name, value in vars(result).items() if name != "calibration"}
        print_json(result.calibration.model_dump() | figures | {"file": out})
    else:
        print(_describe(result), f"Wrote {out}.", sep="\n")


def _choose_target(pad: str | None, chessboard: str | None, charuco: str | None) -> "Target":
    from alight.configs.loading import load_stored
    from alight.configs.pad import StoredPad
    from alight.configs.stored import built_ins
    from alight.runtime.calibrating.targets import Charuco, Chessboard, PadTarget

    if sum(option is not None for option in (pad, chessboard, charuco)) > 1:
        raise InputError("give one of --pad, --chessboard and --charuco")
    if chessboard is not None:
        return Chessboard(*parse_grid(chessboard, "--chessboard"))
    if charuco is not None:
        return Charuco(*parse_grid(charuco, "--charuco"))
    if pad is not None:
        return PadTarget([load_stored(StoredPad, pad)], f"the pad {pad}")
    pads = [load_stored(StoredPad, name) for name in built_ins("pads")]
    return PadTarget(pads, "a built-in pad (name another target with --pad, --chessboard or --charuco)")


def _describe(result: "Calibrated") -> str:
    camera = result.calibration
    return (
        f"Lens      {camera.model}, {camera.width}×{camera.height}\n"
        f"Focal     fx {camera.fx:.1f}, fy {camera.fy:.1f} px, ±{result.focal_sigma:.2%}\n"
        f"Centre    {camera.cx:.1f}, {camera.cy:.1f} px\n"
        f"Error     {result.error_px:.2f} px RMS\n"
        f"Coverage  {result.coverage:.0%} of the image, at tilts up to {result.tilt_spread_deg:.0f}° apart\n"
        f"Views     {result.views_used} used, of {result.views_found} that showed the target"
    )
