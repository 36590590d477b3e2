import json
import re
from xml.etree import ElementTree

import cv2
import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from typer.testing import CliRunner

from alight.cli.app import build_app
from alight.configs.calibration import StoredCalibration
from alight.configs.loading import load_stored
from alight.configs.pad import FAMILIES, StoredPad
from alight.perception.detector import StockDetector
from alight.runtime.printing.design import design_pad
from alight.runtime.printing.heights import readable_heights

PIXELS_PER_METRE = 2000
POINTS_PER_METRE = 72 / 0.0254


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(build_app(), ["pad", *arguments])


def rasterise(path, scale=PIXELS_PER_METRE):
    """Each page's size in metres, its pixels, and its text."""
    for page in pypdfium2.PdfDocument(path):
        size = np.array(page.get_size()) / POINTS_PER_METRE
        pixels = page.render(2 * scale / POINTS_PER_METRE, grayscale=True).to_numpy().squeeze()
        exact = cv2.resize(pixels, np.rint(size * scale).astype(int), interpolation=cv2.INTER_AREA)
        yield size, exact, page.get_textpage().get_text_range()


def assert_true_to_scale(image, pad, scale=PIXELS_PER_METRE):
    """Measures with the stock detector: every tag is there, upright, in its place and of its size."""
    found = {
        tag.tag_id: tag.corners for tag in StockDetector(families=pad.family, quad_decimate=1).detect(image)
    }
    assert found.keys() == {tag.id for tag in pad.tags}
    unit = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
    misses = np.concatenate(
        [found[tag.id] * (1, -1) / scale - (unit * tag.size + (tag.x, tag.y)) for tag in pad.tags]
    )
    assert np.abs(misses - misses.mean(axis=0)).max() < 0.0007


@pytest.mark.parametrize(
    ("arguments", "page"),
    [
        (("a4",), (0.21, 0.297)),
        (("a4", "--paper", "Letter"), (0.2159, 0.2794)),
        (("--size", "297x210mm"), (0.297, 0.21)),
        (("--size", "40cm", "--paper", "whole", "--family", "25h9", "--first-id", "7"), (0.4, 0.4)),
        (("--size", "0.4", "--paper", "whole", "--family", "tagStandard41h12"), (0.4, 0.4)),
    ],
)
def test_one_page_is_at_true_scale(arguments, page):
    assert run(*arguments, "--out", "pad.pdf").exit_code == 0
    ((size, image, _),) = rasterise("pad.pdf")
    assert size == pytest.approx(page, abs=1e-5)
    assert_true_to_scale(image, load_stored(StoredPad, "pad.yaml"))


@pytest.mark.parametrize(("name", "paper"), [("deck-1m", "a4"), ("deck-50cm", "letter")])
def test_tiles_cut_along_their_lines_join_into_the_pad(name, paper):
    pad = load_stored(StoredPad, name)
    run(name, "--paper", paper, "--out", "pad.pdf")
    tiles = {}
    for _, image, text in rasterise("pad.pdf"):
        row, column, rows, columns = map(
            int, re.search(r"Tile (\d+)-(\d+), of (\d+) rows by (\d+)", text).groups()
        )
        cut = np.array(pad.size) / (columns, rows) * PIXELS_PER_METRE
        corner = np.array([column - 1, row - 1]) * cut
        start, end = np.rint(corner), np.rint(corner + cut)
        middle = (np.array(image.shape[::-1]) - 1) / 2 + (start + end - cut) / 2 - corner
        tiles[row, column] = cv2.getRectSubPix(image, (end - start).astype(int), middle)
    assert_true_to_scale(np.block([[tiles[r + 1, c + 1] for c in range(columns)] for r in range(rows)]), pad)


def test_the_ruler_is_as_long_as_it_says():
    run("a4", "--out", "pad.pdf")
    ((_, image, text),) = rasterise("pad.pdf", 5000)
    ticks = np.flatnonzero(image[:, round(0.0088 * 5000)] < 220)
    assert "100 mm" in text
    assert (ticks[-1] - ticks[0]) / 5000 == pytest.approx(0.1, abs=0.0004)


def test_a_png_states_the_resolution_that_makes_it_true():
    run("a4", "--out", "pad.png", "--dpi", "75")
    with Image.open("pad.png") as image:
        assert_true_to_scale(np.array(image), load_stored(StoredPad, "a4"), image.info["dpi"][0] / 0.0254)


def test_an_svg_is_in_millimetres():
    run("a4", "--out", "pad.svg")
    svg = ElementTree.parse("pad.svg").getroot()
    assert (svg.get("width"), svg.get("viewBox")) == ("210.000mm", "0 0 210.000 297.000")
    image = np.full((594, 420), 255, np.uint8)
    for left, top, right, bottom in np.array(
        re.findall(r"M(\S+) (\S+?)H(\S+?)V(\S+?)H", svg[1].get("d")), float
    ):
        image[round(top * 2) : round(bottom * 2), round(left * 2) : round(right * 2)] = 0
    assert_true_to_scale(image, load_stored(StoredPad, "a4"))


@given(
    st.floats(0.1, 20), st.floats(0.1, 20), st.sampled_from([f for f in FAMILIES if FAMILIES[f].ids > 100])
)
def test_any_size_gives_a_layout_that_is_read_all_the_way_down(width, height, family):
    pad = design_pad(width, height, family)
    (nearest, furthest), *higher = readable_heights(pad, load_stored(StoredCalibration, "wide-vga"))
    assert nearest < 0.15
    assert furthest > 1.5 * min(width, height)
    assert not higher or max(width, height) > 1.5 * min(width, height)


def test_a_gap_between_heights_is_told(tmp_path):
    (tmp_path / "gap.yaml").write_text(
        "{size: [2, 1], tags: [{id: 0, size: 0.02}, {id: 1, size: 0.5, x: 1}]}"
    )
    low, high = json.loads(run("gap.yaml", "--json").stdout)["readable_m"]
    assert low[1] < 0.5 < 1.5 < high[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--size", "60"), "as in 60cm"),
        (("--size", "0,6"), "not a length"),
        (("a4", "--size", "1"), "either"),
        (("--family", "aruco"), "tag36h11"),
        (("--size", "20", "--out", "pad.pdf"), "limit is 400"),
        (("--out", "pad.png", "--dpi", "2400"), "limit is 20000"),
        (("--out", "pad.jpg"), ".pdf, .png"),
        (("--out", "pad.pdf", "--paper", "a5"), "letter"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.stderr


def test_a_pad_file_is_shared_but_never_replaced(tmp_path):
    assert [run("a4", "--out", name).exit_code for name in ("pad.svg", "pad.pdf", "pad.pdf")] == [0, 0, 2]
    assert run("deck-1m", "--out", "pad.png").exit_code == 2
    assert load_stored(StoredPad, "pad.yaml") == load_stored(StoredPad, "a4")
