"""Navigation in Chromium: keys, a gamepad, what the browser is told, and the bundled study."""

import json
import re

import pytest
from playwright.sync_api import expect

from app.store import games
from app.study.scaffold import copy_bundled
from app.study.steps import Quiz
from app.study.studyfile import read_study_file
from simulation.games.record import Run
from simulation.games.scene import Audience
from tests.support.console import Experimenter
from tests.support.journey import sessions
from tests.support.server import Server

# Chromium cannot be given a gamepad, so the page is handed these in place of the system's list.
# The first is a set of pedals, whose axes rest at full tilt.
GAMEPADS = """
const pad = (index, axes) => ({ index, axes, buttons: [{ pressed: false }] });
window.pads = [pad(0, [-1, -1]), pad(1, [0, 0])];
navigator.getGamepads = () => pads;
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home"), "demo") as running:
        yield running
        assert running.log_path.read_text() == ""


@pytest.fixture
def reach(person, server, study_name):
    def episode(parameters, count=2, **settings):
        block = {"type": "games", "game": "navigation", "count": count, "parameters": parameters}
        server.publish(study_name, sessions=sessions(block), **settings)
        person.reach_game(f"{server.url}/s/{study_name}")

    return episode


def test_an_episode_is_played_exported_and_replayed_beside_a_model(
    person, reach, server, study_name
):
    reach({"fuel": 14, "ticks_per_cycle": 6}, players_see_replays=True)
    person.start()
    person.tap("ArrowLeft", ms=1100, then_ms=400)
    person.tap("KeyW", ms=300)
    shown = person.score()

    export = server.export(study_name)
    [game] = export["games"]
    assert (game["status"], game["out_of_fuel"], shown) == ("finished", "1", {"cycles": "14"})
    assert [(row["key"], row["action"]) for row in export["keys"]] == [
        (key, action) for key in ("left", "forward") for action in ("down", "up")
    ]
    cycles = export["cycles"]
    assert [int(row["fuel"]) for row in cycles] == list(range(14, 0, -1))
    turns = [int(row["turn_deg"]) for row in cycles if row["turn_deg"] != "0"]
    assert turns[:5] == [-8, -16, -24, -32, -32]
    assert {row["speed"] for row in cycles} == {"0", "20"}
    assert int(cycles[-1]["heading_deg"]) == sum(turns) % 360

    lab = Experimenter(server).log_in().get(f"/console/people/{game['player_id']}")
    table = lab.get(re.search(r'href="([^"]+)">Cycles', lab.html)[1]).rows("cycles")
    assert table == [list(row.values())[1:] for row in cycles]

    page = person.page
    page.get_by_role("link", name="Watch beside the model").click()
    person.sees("loaded")
    expect(page.locator("#model .who")).to_contain_text("M_focus")
    expect(page.locator(".mismatch:visible")).to_have_count(0)
    reels = [page.request.get(f"{page.url}/{side}").json() for side in ("player", "model")]
    mine, models = ([s for s in reel["scenes"][0][0] if s[0] == "mine"] for reel in reels)
    assert mine == models and len(mine) == 25
    canvases = page.locator("canvas").all()
    page.get_by_label("Time", exact=True).fill("0")
    at_the_start = [canvas.screenshot() for canvas in canvases]
    page.get_by_label("Time", exact=True).fill("60")
    assert len(canvases) == 2
    assert not {canvas.screenshot() for canvas in canvases} & set(at_the_start)


def test_nothing_that_the_browser_receives_tells_where_the_mines_are(
    person, reach, server, study_name
):
    page, packets, pages = person.page, [], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda p: packets.append(p)))

    def overhear(request):
        if "/static/" not in request.url:
            pages.append(request.response().text())

    # Whatever the seed, these cannot reach a vehicle that only turns, and end the episode early.
    slow_seekers = {"seeking_share": 0.5, "seek_speed": 0.5, "seek_range": 2000}
    reach({"fuel": 40, "ticks_per_cycle": 3, **slow_seekers}, players_see_replays=True)
    page.on("requestfinished", overhear)
    page.reload()
    person.start()
    person.tap("KeyA", ms=300)
    page.keyboard.press("Escape")
    person.sees("ready")
    game_id = page.evaluate("JSON.parse(document.getElementById('page-data').text).game_id")
    map_url = f"{page.url}/replay/{game_id}/player"
    assert page.request.get(map_url).status == 404
    page.reload()
    person.start()
    person.score()
    expect(page.locator("#next")).to_be_enabled()

    record = server.database.read(games.record, game_id)
    run = Run(record.setup)
    places = {(f"{mine.x:.6f}"[:-4], f"{mine.y:.6f}"[:-4]) for mine in run.game.voyage.mines}
    for _ in run.follow(record.inputs):
        sprites = run.game.scene(Audience.REVIEWER)[0]
        places |= {(str(x), str(y)) for name, x, y, *_ in sprites if name in ("mine", "seeker")}
    secrets = re.compile(
        "|".join([str(record.setup.seed), *(rf"\b{x}\d*, ?{y}" for x, y in places)])
    )
    assert secrets.search(page.request.get(map_url).text()), "the search finds a map"
    assert len(pages) >= 2 and not secrets.search("\n".join(packets + pages))

    frames = [json.loads(packet[2:])[1] for packet in packets if packet.startswith('42["frame"')]
    assert len(frames) > 10
    for _, (sprites, gauges, camera), _, *progress in frames:
        assert {name for name, *_ in sprites} <= {"hand", "mine_hit", "out_of_fuel"}
        assert [type(value) for value in gauges] == [int] * 11
        assert camera is None and all(motion == [] for _, _, motion, _ in progress)


def test_a_gamepad_starts_steers_and_leads_on(person, reach, server, study_name):
    page = person.page
    page.add_init_script(GAMEPADS)

    def press_button():
        for pressed in (True, False):
            page.evaluate("(pressed) => { pads[1].buttons[0].pressed = pressed }", pressed)
            page.evaluate(
                "new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))"
            )

    reach({"fuel": 40, "ticks_per_cycle": 3, "mines": 0})
    press_button()
    person.sees("playing")
    for axes in ([0.14, 0.9], [0.575, -0.575], [-1, -1.02]):
        page.evaluate("(axes) => { pads[1].axes = axes }", axes)
        person.wait(350)
    page.keyboard.press("Escape")
    person.sees("ready")
    press_button()
    person.sees("playing")
    person.wait(300)
    page.evaluate("window.unplugged = pads.pop()")
    person.score()
    page.evaluate("pads.push(unplugged)")
    expect(page.locator("#next")).to_be_enabled()
    press_button()
    person.reads(re.compile("^Episode 2$"))
    person.sees("playing")

    export = server.export(study_name)
    first = export["games"][0]["game_id"]
    keys = [(r["key"], r["action"], r["flag"] == "forced") for r in export["keys"]][:10]
    assert keys == [
        (axis, str(value), forced)
        for *values, forced in (
            *((16, 20, False), (-32, 40, False)),
            *((0, 0, True), (-32, 40, False), (0, 0, False)),
        )
        for axis, value in zip(("turn", "speed"), values, strict=True)
    ]
    actions = {(r["turn_deg"], r["speed"]) for r in export["cycles"] if r["game_id"] == first}
    assert actions == {("0", "0"), ("16", "20"), ("-32", "40")}


def test_a_control_with_two_keys_is_down_while_either_is(person, reach, server, study_name):
    reach({"fuel": 15, "ticks_per_cycle": 3})
    person.start()
    person.keyboard.down("KeyA")
    person.tap("ArrowLeft")
    person.score()
    assert [(r["key"], r["action"]) for r in server.export(study_name)["keys"]] == [
        ("left", "down")
    ]


def test_the_bundled_study_times_its_block_and_gives_the_sliding_curve(person, server, tmp_path):
    file = copy_bundled("navigation", tmp_path / "short")
    text = file.read_text().replace("REPLACE", "CODE").replace("fuel = 100", "fuel = 1")
    # 27 ticks of play, in episodes of 3.
    timed = "minutes = 0.015\nparameters = { fuel = 3, ticks_per_cycle = 1 }"
    text = text.replace("minutes = 45", timed).replace("trip_ms = 200", "trip_ms = 2000")
    file.write_text(text.replace('kind = "prolific"', 'kind = "link"\nid_parameter = "id"'))
    (file.parent / "pages/consent.md").write_text("# Consent")
    server.run("study", "open", file)
    [quiz] = [s for s in read_study_file(file).definition.steps("", 1) if isinstance(s, Quiz)]
    page = person.page

    def go_on(heading, button="Continue"):
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
        page.wait_for_load_state()
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
        page.get_by_role("button", name=button).click()

    def play(numbers):
        person.sees("ready")
        page.evaluate("window.stayed = true")
        for number in numbers:
            page.keyboard.press("Space")
            person.reads(f"Episode {number} finished and saved")
            expect(page.locator("#next")).to_be_enabled()
        assert page.evaluate("window.stayed")
        page.keyboard.press("Space")

    page.goto(f"{server.url}/s/short?id=someone")
    page.get_by_role("link", name="Begin").click()
    go_on("Consent", "I agree")
    person.reads("Try the keys")
    page.wait_for_load_state()
    person.try_keys()
    go_on("The task")
    go_on("Steering")
    for question in quiz.questions:
        page.get_by_label(question.answer, exact=True).check()
    go_on("Check your understanding", "Check my answers")
    play([1, 2])
    go_on("Into the minefield")
    play(range(3, 12))
    expect(page.locator("#code")).to_have_text("CODE-1")

    played = server.export("short")["games"]
    assert [game["ticks"] for game in played] == ["12"] * 2 + ["3"] * 9
    assert len({game["seed"] for game in played}) == 11
    assert [game["success_last_10"] for game in played] == [""] * 9 + ["0.0"] * 2
    lab = Experimenter(server).log_in().get(f"/console/people/{played[0]['player_id']}")
    assert "NRL Navigation: success_last_10 by game" in lab.text
