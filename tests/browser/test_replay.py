"""The viewer, the twin and the video, as an experimenter uses them."""

import base64
import io
import re
from dataclasses import asdict

import numpy as np
import orjson
import pytest
from PIL import Image
from playwright.sync_api import expect

from app.store import games, logins
from app.video.painter import Painter
from simulation.games.catalogue import ALL_RULES
from simulation.games.record import Run, new_setup, replay
from simulation.games.scene import Audience
from tests.support.browser import Person
from tests.support.played import add_short_games, mashed
from tests.support.server import Server

DRAW = """async ([stage, scene]) => {
  const { Painter } = await import("/static/js/stage/painter.js");
  const canvas = document.body.appendChild(document.createElement("canvas"));
  canvas.style.width = `${stage.width_px}px`;
  new Painter(canvas, stage).draw(scene);
  return canvas.toDataURL().split(",")[1];
}"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home"), "demo") as running:
        yield running
        assert running.log_path.read_text() == ""


@pytest.fixture
def page(browser, demo):
    # With reduced motion a replay waits to be started.
    with browser.new_context(reduced_motion="reduce") as context:
        someone = Person(context.new_page())
        someone.page.goto(f"{demo.url}/login/{demo.database.write(logins.issue)}")
        yield someone.page
        assert someone.errors == []


def loaded(page, sides):
    expect(page.locator("figure")).to_have_count(sides)
    expect(page.locator("body")).to_have_attribute("data-state", "loaded", timeout=90_000)
    expect(page.locator(".overlay:visible, .mismatch:visible")).to_have_count(0)


def watch(page, demo, game_id, rest="", sides=2):
    page.goto(f"{demo.url}/console/replay/{game_id}{rest}")
    loaded(page, sides)


def at_tick(page, tick):
    expect(page.locator("#tick")).to_have_text(f"tick {tick}")


def test_stepping_marks_trails_and_the_model_s_workings(page, demo):
    [game_id] = demo.database.write(add_short_games, 1, ticks=300)
    events = replay(demo.database.read(games.record, game_id)).events
    watch(page, demo, game_id, "#tick=20")
    at_tick(page, 20)
    page.keyboard.press("ArrowRight")
    at_tick(page, 21)
    page.get_by_role("button", name="Previous frame").click()
    at_tick(page, 20)
    trail = page.locator("#player .trail path")
    assert len(re.findall("[ML]", trail.get_attribute("d"))) == 21
    page.get_by_label("Trail").select_option("No trail")
    assert "L" not in trail.get_attribute("d")

    expect(page.locator("#player .mind")).to_be_hidden()
    expect(page.locator("#model .origin")).to_have_text("interpreted")
    workings = page.request.get(f"{demo.url}/console/replay/{game_id}/model").json()["workings"]
    rule = workings["rules"][[rule for tick, _, rule in workings["firings"] if tick <= 20][-1]]
    page.locator("#model summary").click()
    expect(page.locator("#model pre")).to_have_text(rule["text"])
    expect(page.locator("#model dt")).to_have_text([c["name"] for c in workings["controls"]])

    page.locator("#model").get_by_role("link", name="Remove").click()
    loaded(page, 1)
    at_tick(page, 20)
    page.get_by_label("shot").uncheck()
    marked = sorted({event.tick for event in events if event.name != "shot"})
    page.keyboard.press("Shift+ArrowRight")
    at_tick(page, next(tick for tick in marked if tick > 20))
    row = page.locator("#marks svg")
    row.click(position={"x": row.bounding_box()["width"] * marked[-1] / 300 - 1, "y": 5})
    at_tick(page, marked[-1])
    page.get_by_role("button", name="Copy link to this moment").click()
    page.reload()
    at_tick(page, marked[-1])


def test_four_different_games_become_a_video_that_plays(page, demo):
    track, youturn, navigation = (
        demo.database.write(add_short_games, 1, name)[0]
        for name in ("track", "youturn", "navigation")
    )
    watch(page, demo, track, f"?with=model&with={youturn}", sides=3)
    page.get_by_role("button", name="Add a game").click()
    page.get_by_label("Any game, by its ID").fill(navigation)
    page.keyboard.press("Enter")
    loaded(page, 4)
    expect(page.get_by_role("button", name="Add a game")).to_have_count(0)

    page.get_by_role("button", name="Video", exact=True).click()
    page.get_by_label("From (s)").fill("1")
    page.get_by_label("To (s)").fill("2")
    page.get_by_label("Size").select_option("Half")
    page.get_by_role("button", name="Make the video").click()
    video = page.locator("video")
    expect(video).to_be_visible(timeout=90_000)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == f"hexlab-{track}.mp4"
    if not video.evaluate("v => v.canPlayType('video/mp4; codecs=avc1.64001f')"):
        pytest.skip("this Chromium was built without H.264")
    video.evaluate("v => { v.muted = true; return v.play() }")
    expect(video).to_have_js_property("ended", True)
    assert video.evaluate("v => [v.duration, v.videoWidth]") == [1, 714]


def test_a_twin_is_found_shown_and_its_fit_explained(page, demo):
    game_ids = demo.database.write(add_short_games, 2, "track", ticks=60)
    watch(page, demo, game_ids[0], "?with=", sides=1)
    page.get_by_role("button", name="Add a game").click()
    page.get_by_role("button", name="Find the twin").click()
    loaded(page, 2)
    expect(page.locator(".who").last).to_have_text("Model: Twin, ACT-R")
    page.get_by_role("link", name="Fit").click()
    expect(page.get_by_text("Of 25 models, the nearest in points over 2 games")).to_be_visible()
    page.get_by_role("link", name="Watch beside the twin").last.click()
    loaded(page, 2)
    expect(page.locator(".detail").last).to_contain_text("game 2, strategy")


def test_a_job_shows_its_progress_and_can_be_cancelled_tried_again_and_deleted(page, demo):
    [game_id] = demo.database.write(add_short_games, 1, ticks=5400)
    watch(page, demo, game_id, "?with=", sides=1)
    page.get_by_role("button", name="Video", exact=True).click()
    page.get_by_label("Size").select_option("Double")
    page.get_by_role("button", name="Make the video").click()
    state = page.locator(".job-state")
    expect(state).to_contain_text("%")
    for button, then in [
        ("Cancel", "Cancelled"),
        ("Try again", re.compile("Waiting|%")),
        ("Cancel", "Cancelled"),
    ]:
        page.get_by_role("button", name=button).click()
        expect(state).to_contain_text(then)
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Deleted.")).to_be_visible()


def test_the_video_draws_what_the_canvas_draws(page):
    for rules in ALL_RULES:
        record = mashed(new_setup(rules.name, {} if rules.episodic else {"ticks": 90}, 1)).record()
        run, stage = Run(record.setup), record.setup.stage(Audience.REVIEWER)
        *_, scene = (run.game.scene(Audience.REVIEWER) for _ in run.follow(record.inputs, 90))
        plain = orjson.loads(orjson.dumps([asdict(stage), scene], default=tuple))
        canvas = Image.open(io.BytesIO(base64.b64decode(page.evaluate(DRAW, plain))))
        one, other = (
            np.asarray(picture.convert("RGB").reduce(4), float)
            for picture in (canvas, Painter(stage, 1).draw(scene))
        )
        # Edges and letters are smoothed differently, but nothing may be missing or out of place.
        difference = np.abs(one - other)
        assert difference.sum() < 0.25 * one.sum() and difference.max() < 90, rules.name
