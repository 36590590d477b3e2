import cv2
import numpy as np
import pytest

from alight.configs.pad import FAMILIES, PadLayout
from alight.configs.settings import Settings
from alight.messages import Frame
from alight.perception.detector import detector_for, tag_cells
from alight.perception.layout import black_boxes, draw_pad, readable_range, sheet_box, tag_corners
from alight.perception.tracker import Tracker
from alight.sim.exposure import Imaging
from alight.sim.renderer import Renderer
from benchmarks.perception_scenes import PAD, VGA, view


def test_drawn_tags_are_the_official_bitmaps(shared_data):
    bitmaps = sorted((shared_data / "tag-bitmaps").glob("tag36_11_*.png"))
    assert bitmaps
    for path in bitmaps:
        pad = PadLayout(size=(1, 1), tags=[{"id": int(path.stem[-5:]), "size": 0.8}])
        assert np.array_equal(draw_pad(pad, 10), cv2.imread(str(path), cv2.IMREAD_GRAYSCALE))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_detector_finds_each_family_upright_and_where_the_layout_says(family):
    last = FAMILIES[family].ids - 1
    tags = [{"id": 0, "size": 0.2, "x": -0.3, "y": 0.4}, {"id": last, "size": 0.15, "x": 0.2, "y": 0.1}]
    pad = PadLayout(family=family, size=(1.2, 1.0), tags=tags)
    sheet, found = sheet_box(pad), dict(detector_for(family).detect(draw_pad(pad, 400)))
    assert set(found) == {0, last}
    assert len(tag_cells(family, 0)) == FAMILIES[family].total_cells
    for tag in pad.tags:
        expected = (tag_corners(tag) - complex(sheet.left, sheet.top)).conjugate() * 400 - (0.5 + 0.5j)
        assert np.abs(found[tag.id] - expected).max() < 0.7


def test_raster_and_vector_drawings_hold_the_same_ink():
    area = sum((box.right - box.left) * (box.top - box.bottom) for box in black_boxes(PAD))
    assert 1 - draw_pad(PAD, 137).mean() / 255 == pytest.approx(area, rel=0.002)


def test_the_sheet_is_centred_on_the_tags():
    assert sheet_box(Settings(pad="a4").pad) == pytest.approx((-0.105, -0.2315, 0.105, 0.0655))


@pytest.mark.parametrize("name", ["deck-1m", "deck-50cm", "a4"])
def test_a_pad_is_found_all_through_its_readable_range(name):
    pad = Settings(pad=name).pad
    renderer = Renderer(VGA, pad, Imaging(), 0)
    for turn, height in enumerate(np.geomspace(*readable_range(pad, VGA), 12).tolist()):
        image = renderer.render(view(height, pad_yaw=turn))
        assert Tracker(VGA, pad).track(Frame(0, 0.0, image)).pad, height
