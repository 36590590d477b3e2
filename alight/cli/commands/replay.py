"""`alight replay`: the tracker on footage, or the core on a log's inputs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alight.cli.lengths import parse_length
from alight.cli.options import JsonOption, OutOption
from alight.cli.output import NOT_DONE, print_json, warn
from alight.cli.progress import progress_bar
from alight.errors import InputError

if TYPE_CHECKING:
    from alight.runtime.replay import Replay

LISTED_IDS = 40


def register(app: typer.Typer) -> None:
    app.command("replay")(replay_command)


def replay_command(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE", help="A video, an image, a folder of images, a ROS bag or a flight log."
        ),
    ],
    camera: Annotated[
        str | None, typer.Option(metavar="FILE", help="The calibration. Without one there is no pose.")
    ] = None,
    pad: Annotated[
        str | None,
        typer.Option("--pad", metavar="PAD", help="A built-in pad or a pad file. Without one, every tag."),
    ] = None,
    tag_size: Annotated[
        str | None,
        typer.Option(metavar="M", help="Give each tag's pose. Its black square's edge: 0.16 or 16cm."),
    ] = None,
    family: Annotated[
        str | None, typer.Option(metavar="NAME", help="The tags' family, if no pad is named.")
    ] = None,
    fps: Annotated[
        float | None, typer.Option(metavar="N", help="Take a folder as a sequence, or retime a video.")
    ] = None,
    topic: Annotated[str | None, typer.Option(metavar="NAME", help="A bag's image topic.")] = None,
    out: OutOption = None,
    video: Annotated[bool, typer.Option("--video", help="Also write an annotated video.")] = False,
    expect: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Fail unless the result matches this frames.jsonl.")
    ] = None,
    tolerance: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE", help="For --expect: position, range_share, angle_deg, corner, frames."
        ),
    ] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Run the core again on a log; fail if a command differs.")
    ] = False,
    allow_plugins: Annotated[
        bool, typer.Option("--allow-plugins", help="Let --verify import the controllers that the log names.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Run the flight's own tracker over footage."""
    if verify:
        if any((camera, pad, tag_size, family, fps, topic, video, expect)):
            raise InputError("--verify takes all that it needs from the log, and no option for footage")
        raise typer.Exit(0 if _verify(source, allow_plugins, as_json) else NOT_DONE)
    if tolerance and not expect:
        raise InputError("--tolerance is for --expect")

    from alight.runtime.replay import replay
    from alight.vehicles.footage.opening import open_footage

    footage = open_footage(source, fps=fps, topic=topic)
    with progress_bar(footage.length, shown=not as_json) as update:
        result = replay(
            footage,
            camera,
            pad,
            tag_size=None if tag_size is None else parse_length(tag_size, "--tag-size"),
            family=family,
            out=out,
            video=video,
            expect=expect,
            tolerance={key.strip(): value for key, _, value in (t.partition("=") for t in tolerance or ())},
            on_frame=print_json if as_json else lambda _: update(advance=1),
        )
    if not as_json:
        _show(result)
    _remark(result)
    raise typer.Exit(0 if result.ok else NOT_DONE)


def _show(result: "Replay") -> None:
    from alight.runtime.replay.report import headline

    ids = [str(tag) for tag in result.figures.frames_by_tag]
    listed = " ".join(ids[:LISTED_IDS]) + " …" * (len(ids) > LISTED_IDS)
    facts = headline(result.figures, result.continuous) | {
        "Tags": listed or "none",
        "Report": str(result.report),
    }
    if result.comparison:
        facts["As expected"] = "yes" if result.comparison.matches else "no"
    for label, value in facts.items():
        print(f"{label:16}{value}")


def _remark(result: "Replay") -> None:
    for sentence in (*result.notes, *result.faults):
        warn(sentence)
    if result.comparison and not result.comparison.matches:
        warn(f"Not as expected. Frames that differ: {result.comparison.differing_frames}.")
        warn("\n".join(f"  {difference}" for difference in result.comparison.differences))


def _verify(log: Path, allow_plugins: bool, as_json: bool) -> bool:
    from alight.runtime.verify import verify

    result = verify(log, allow_plugins)
    verified = result.first_difference is None
    if as_json:
        print_json({"verified": verified, "ticks": result.ticks, "first_difference": result.first_difference})
    elif verified:
        print(f"All {result.ticks} ticks gave the logged command.")
    else:
        print(f"Not verified, after {result.ticks} ticks that agree: {result.first_difference}.")
    return verified
