from playwright.sync_api import expect

from tests.support.browser import edges, tap_edges


def test_a_key_is_known_by_its_position_whatever_shift_and_caps_lock_do(person, play):
    export = play(2)
    keyboard = person.keyboard
    keyboard.down("Shift")
    keyboard.down("KeyW")
    keyboard.up("Shift")
    keyboard.up("KeyW")
    keyboard.down("KeyW")
    keyboard.press("CapsLock")
    keyboard.up("KeyW")
    # A French keyboard sends "z" from the same place.
    session = person.page.context.new_cdp_session(person.page)
    for kind in ("keyDown", "keyUp"):
        session.send("Input.dispatchKeyEvent", {"type": kind, "code": "KeyW", "key": "z"})
    person.score()
    assert edges(export()) == tap_edges("thrust", "thrust", "thrust")


def test_short_taps_all_count_and_auto_repeat_adds_none(person, play):
    export = play(2)
    # Four events with one time, delivered in a burst.
    session = person.page.context.new_cdp_session(person.page)
    now_s = person.page.evaluate("Date.now() / 1000")
    for kind in ("keyDown", "keyUp") * 2:
        event = {"type": kind, "code": "Space", "key": " ", "timestamp": now_s}
        session.send("Input.dispatchKeyEvent", event)
    for _ in range(5):
        person.keyboard.down("Space")
    person.keyboard.up("Space")
    assert person.score()["shots"] == "3"
    exported = export()
    assert [edge[:2] for edge in edges(exported)] == [("fire", "down"), ("fire", "up")] * 3
    assert len({row["browser_ms"] for row in exported["keys"][:4]}) == 1


def test_space_after_clicking_start_fires_and_neither_scrolls_nor_presses_a_button(person, play):
    export = play(2)
    person.page.evaluate("document.body.style.height = '3000px'")
    person.tap("Space")
    person.page.locator("#sound").focus()
    person.tap("Space")
    assert person.page.evaluate("scrollY") == 0
    expect(person.page.locator("#sound")).to_have_text("Sound on")
    assert person.score()["shots"] == "2"
    assert export()["pauses"] == []


def test_a_game_cannot_begin_without_the_focus(person, server, study_name):
    person.reach_game(f"{server.url}/s/{server.publish(study_name)}")
    person.page.evaluate("() => { document.hasFocus = () => false }")
    person.page.locator("#start").click()
    person.wait(3500)
    person.sees("ready")
    assert server.export(study_name)["games"][0]["ticks"] == "0"


def test_taps_in_the_countdown_are_ignored_but_a_held_key_takes_effect(person, server, study_name):
    person.reach_game(f"{server.url}/s/{server.publish(study_name, ticks=30)}")
    person.page.locator("#start").click()
    person.sees("countdown")
    person.tap("Space")
    person.keyboard.down("KeyD")
    person.score()
    keys = server.export(study_name)["keys"]
    assert [(k["tick"], k["key"], k["action"], k["flag"]) for k in keys] == [
        ("1", "right", "down", "moved")
    ]


def test_keys_are_named_as_the_participant_s_layout_prints_them(person, server, study_name):
    person.page.add_init_script(
        "navigator.keyboard.getLayoutMap = async () =>"
        " new Map([['KeyW', 'z'], ['KeyA', 'q'], ['KeyD', 'd']])"
    )
    person.page.goto(f"{server.url}/s/{server.publish(study_name)}")
    expect(person.page.locator("kbd")).to_have_text(["Q", "Z", "D", "Space"])
