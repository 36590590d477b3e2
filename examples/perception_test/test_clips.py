"""Turns every clip beside this file into a perception test: `pytest examples/perception_test`.

To add a clip, look through its annotated video, and keep the result if it is right:

    alight replay NAME.mp4 --camera camera.yaml --pad deck-1m --video --out NAME
    cp NAME/frames.jsonl NAME.jsonl

`descent.mp4` was rendered by alight's simulator.
"""

from pathlib import Path

import pytest

import alight

HERE = Path(__file__).parent


@pytest.mark.parametrize("clip", sorted(HERE.glob("*.mp4")), ids=lambda clip: clip.stem)
def test_the_pad_is_seen_as_before(clip, tmp_path):
    result = alight.replay(
        clip,
        camera=HERE / "camera.yaml",
        pad="deck-1m",
        expect=clip.with_suffix(".jsonl"),
        tolerance={"position": 0.02, "corner": 4, "frames": 0.1},
        out=tmp_path,
    )
    assert result.ok, "\n".join([*result.comparison.differences, f"See {result.report}"])
