from xml.etree import ElementTree

import numpy as np

from alight.records.charts import Band, Chart, Series
from alight.records.page import Badge, Facts, Heading, Listing, Paragraph, Picture, Table, render_page

HOSTILE = '</pre></title>"><script>alert(1)</script> $\\frac{$ {{ 7 * 7 }}'


def test_text_stays_text_in_every_kind_of_block():
    blocks = [
        Heading(HOSTILE),
        Paragraph(HOSTILE),
        Facts({HOSTILE: HOSTILE}),
        Table([HOSTILE], [[HOSTILE], [Badge(HOSTILE, "bad")], [None]]),
        Listing(HOSTILE, HOSTILE),
        Picture(b"", HOSTILE),
        Chart(HOSTILE, HOSTILE, HOSTILE, [Series(HOSTILE, [0, 1], [1, None])], bands=[Band(0, 1, HOSTILE)]),
    ]
    page = render_page(HOSTILE, blocks, HOSTILE, Badge(HOSTILE, "good"))
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == page.count("{{ 7 * 7 }}") > 15


def test_a_long_series_is_thinned_without_losing_its_spike():
    values = np.random.default_rng(0).random(200_000)
    values[123_457] = 800
    svg = Chart("", "", "", [Series("", np.arange(len(values)), values)]).svg()
    labels = [
        element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    ]
    assert "800" in labels
    assert len(svg) < 100_000
