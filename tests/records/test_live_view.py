import http.client
import shutil
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import pytest

from alight.configs.loading import load_mission
from alight.frames import IDENTITY, ZERO
from alight.messages import Decision, Frame, Observation, PadEstimate, Sighting, Tag, Transition, VehicleState
from alight.records.live_view import LiveView

MARKUP = "<img src=x onerror=alert(1)>"
COLOURS_ON = """(id) => {
    const canvas = document.getElementById(id);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const found = new Set();
    for (let at = 0; at < data.length; at += 4) {
        const [red, green, blue] = data.slice(at, at + 3);
        if (green > red + 60 && green > blue + 60) found.add("green");
        if (blue > red + 100) found.add("blue");
        if (red > blue + 150 && green > 100) found.add("orange");
    }
    return [...found].sort();
}"""


@pytest.fixture
def view():
    with closing(LiveView(load_mission("rover"))) as view:
        yield view


def show(view, time, mode, reason="pad found"):
    tag = Tag(0, ((100, 200), (200, 200), (200, 100), (100, 100)))
    decision = Decision(
        f"airborne.{mode}",
        transition=Transition(time, "airborne.explore", f"airborne.{mode}", reason),
        vehicle=VehicleState(time, (0, 0, 2.15), ZERO, IDENTITY, 0.0),
        pad=PadEstimate((3, 0, 0.5), (1.5, 0, 0), ZERO, 0, 0, 0, 0, 0, 1),
    )
    frame = Frame(0, time, np.full((480, 640), 90, np.uint8))
    view.show(Observation(time, sighting=Sighting(0, time, (tag,))), decision, frame, None)


def status(view, method, path, **headers):
    with closing(http.client.HTTPConnection(urlsplit(view.url).netloc, timeout=10)) as connection:
        connection.request(method, path, headers=headers)
        return connection.getresponse().status


def test_it_is_served_on_loopback_under_our_own_names_only(view):
    assert urlsplit(view.url).hostname == "127.0.0.1"
    assert status(view, "GET", "/state.json") == 200
    assert status(view, "GET", "/state.json", Host="localhost:9000") == 200
    assert status(view, "GET", "/state.json", Host="localhost.example") == 403


def test_it_is_read_only_and_serves_no_files(view):
    assert status(view, "POST", "/") == 501
    assert status(view, "GET", "/view.py") == 404
    assert status(view, "GET", "/camera.jpg") == 404


def test_a_second_flight_gets_another_port(view):
    with closing(LiveView(load_mission("rover"))) as second:
        assert second.url != view.url


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_follows_the_flight_and_shows_text_as_text():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    mission = load_mission("rover").model_copy(update={"name": MARKUP})
    with sync_playwright() as playwright, closing(LiveView(mission)) as view:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(view.url)
        expect(page.locator("h1")).to_have_text(MARKUP)
        show(view, 1.0, "track.follow", MARKUP)
        expect(page.locator("#mode")).to_have_text("track.follow")
        show(view, 2.0, "land.descend")
        expect(page.locator("#mode")).to_have_text("land.descend")
        expect(page.locator("#events")).to_contain_text(MARKUP)
        expect(page.locator("#facts")).to_contain_text("Above pad1.50 m")
        assert page.locator("img").count() == 0
        assert page.evaluate(COLOURS_ON, "camera") == ["green"]
        assert page.evaluate(COLOURS_ON, "map") == ["blue", "orange"]
        view.close()
        expect(page.locator("#notice")).to_contain_text("Not live")
