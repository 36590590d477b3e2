import runpy
from pathlib import Path

EXAMPLE = Path(__file__).parents[3] / "examples/perception_test"


def test_the_example_passes_on_its_clip(tmp_path):
    example = runpy.run_path(str(EXAMPLE / "test_clips.py"))
    example["test_the_pad_is_seen_as_before"](EXAMPLE / "descent.mp4", tmp_path)
