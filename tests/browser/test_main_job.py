"""From the demo's link to the replay, as a person would do it."""

import pytest
from playwright.sync_api import expect

from app.store import games
from simulation.games.record import replay
from tests.support.browser import Person
from tests.support.server import Server, hexlab

KEY_NAMES = {"KeyW": "thrust", "Space": "fire", "KeyA": "left"}


@pytest.fixture
def demo(tmp_path):
    with Server(tmp_path / "home", "demo", "--seconds", "7") as running:
        yield running
        assert running.log_path.read_text() == ""


def play_a_good_game(person):
    person.page.evaluate("keyLog.length = 0")
    person.start()
    person.tap("KeyA", ms=0, then_ms=0)
    for shot in range(1, 13):
        if shot % 8 == 0:
            person.tap("KeyW", ms=70, then_ms=0)
        person.tap("Space", ms=40, then_ms=300)
    person.tap("Space", ms=30, then_ms=30)
    person.tap("Space", ms=30)
    return person.score()


def test_a_person_plays_the_keys_are_exported_and_a_model_plays_beside_them(person, demo):
    person.reach_game(demo.links[0])
    shown = play_a_good_game(person)
    pressed = person.page.evaluate("keyLog")

    export = demo.export("demo")
    [game] = export["games"]
    assert (game["player_kind"], game["game"], game["status"]) == ("human", "autoturn", "finished")
    assert shown == {name: game[name] for name in ("points", "kills", "deaths", "shots")}
    assert int(game["shots"]) > 8
    assert float(game["frame_rate_hz"]) > 20

    keys = export["keys"]
    assert [(row["key"], row["action"]) for row in keys] == [
        (KEY_NAMES[code], action) for code, action, _ in pressed
    ]
    start_ms = pressed[0][2] - float(keys[0]["browser_ms"])
    for row, (*_, time_stamp_ms) in zip(keys, pressed, strict=True):
        browser_ms = float(row["browser_ms"])
        assert browser_ms == pytest.approx(time_stamp_ms - start_ms, abs=0.11)
        if not row["flag"]:
            assert -0.002 <= int(row["tick"]) - browser_ms * 0.03 <= 1.002

    outcome = replay(demo.database.read(games.record, game["game_id"]))
    assert (outcome.measures["points"], outcome.digest) == (int(game["points"]), game["digest"])
    keys_path = demo.home / "export-demo" / "keys.csv"
    printed = hexlab("play", "autoturn", "--keys", keys_path, "--ticks", 210).stdout.split()
    assert printed[:4] == ["points", game["points"], "raw_points", game["raw_points"]]

    page = person.page
    page.get_by_role("link", name="Watch beside the model").click()
    person.sees("loaded")
    expect(page.locator("#player .final")).to_have_text(f"{game['points']} points")
    expect(page.locator("#model .final")).to_contain_text(" points")
    left, right = (page.locator(f"{side} canvas").bounding_box() for side in ("#player", "#model"))
    assert left["x"] + left["width"] <= right["x"] and left["y"] == right["y"]

    scrubber = page.get_by_label("Time", exact=True)
    expect(scrubber).not_to_have_value("0")
    page.get_by_role("button", name="Pause").click()
    down, up = [row["tick"] for row in keys if row["key"] == "thrust"][:2]
    lamp = page.locator("#player kbd[data-control=thrust]")
    scrubber.fill(down)
    expect(lamp).to_have_class("lit")
    pictures = [canvas.screenshot() for canvas in page.locator("canvas").all()]
    scrubber.fill(str(int(up) + 1))
    expect(lamp).not_to_have_class("lit")
    for canvas, before in zip(page.locator("canvas").all(), pictures, strict=True):
        assert canvas.screenshot() != before

    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#clock")).to_have_text("0:07 / 0:07", timeout=4000)

    page.goto(demo.links[-1])
    page.get_by_role("link", name="demo", exact=True).click()
    page.get_by_role("link", name="People").click()
    page.get_by_role("link", name=game["player_id"]).click()
    page.get_by_role("link", name="Replay").click()
    person.sees("loaded")
    assert len(demo.export("demo")["participants"]) == 1, "the model is no participant"


def test_the_canvas_has_one_pixel_for_each_of_the_screen_s(browser, server, study_name):
    with browser.new_context(device_scale_factor=2) as context:
        person = Person(context.new_page())
        person.reach_game(f"{server.url}/s/{server.publish(study_name)}")
        assert person.page.locator("canvas").evaluate("c => c.width / c.clientWidth") == 2
