import signal

import pytest

from tests.support.browser import Person, edges, tap_edges
from tests.support.faults import failing_writes
from tests.support.proxy import Proxy

HELD_THEN_FORCED = [("right", "down", ""), ("right", "up", "forced")]


def set_hidden(person, hidden):
    """A headless tab is never really hidden, so tell the page that it is."""
    person.page.evaluate(
        """(hidden) => {
          Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
          document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
        }""",
        hidden,
    )


def causes(export):
    return [pause["cause"] for pause in export["pauses"]]


def test_losing_the_focus_pauses_and_releases_held_keys(person, play):
    export = play(2)
    person.keyboard.down("KeyD")
    person.wait(200)
    person.page.evaluate("dispatchEvent(new Event('blur'))")
    person.reads("lost the keyboard")
    person.start()
    person.score()
    exported = export()
    assert edges(exported) == HELD_THEN_FORCED
    assert int(exported["keys"][1]["tick"]) == int(exported["pauses"][0]["after_tick"]) + 1
    assert causes(exported) == ["blur"]
    assert exported["games"][0]["voluntary_pauses"] == "1"


def test_a_hidden_tab_pauses_until_the_player_asks_to_go_on(person, play):
    export = play(2)
    set_hidden(person, True)
    person.sees("ready")
    person.wait(1000)
    set_hidden(person, False)
    person.wait(500)
    person.reads("this tab was hidden")
    person.start()
    person.score()
    [pause] = export()["pauses"]
    assert pause["cause"] == "hidden"
    assert float(pause["duration_s"]) > 4.4


def test_a_player_dropped_during_a_break_goes_on_and_no_game_starts_unattended(
    person, play, server
):
    with Proxy(server.port) as proxy:
        export = play(1, proxy.url, count=2)
        person.score()
        person.page.get_by_role("button", name="Continue").click()
        person.sees("ready")
        # What a long absence does: the browser throttles the tab, and the connection is dropped.
        set_hidden(person, True)
        proxy.drop_connections()
        person.wait(3500)
        assert len(export()["games"]) == 1
        set_hidden(person, False)
        person.start()
        person.reads("Game 2 finished and saved")
    assert [game["status"] for game in export()["games"]] == ["finished", "finished"]


def test_a_reload_keeps_every_tick_that_was_drawn_even_if_none_was_sent(person, play, server):
    with Proxy(server.port) as proxy:
        export = play(3, proxy.url)
        person.tap("Space")
        proxy.flowing.clear()
        person.tap("KeyW")

        def lose_what_was_held(route):
            proxy.drop_connections()
            proxy.flowing.set()
            route.continue_()

        person.page.route(person.page.url, lose_what_was_held)
        person.page.reload()
        person.reads("Your game is saved")
        assert edges(export()) == tap_edges("fire", "thrust")
        person.start()
        person.score()
    assert causes(export()) == ["reload"]


def test_presses_made_while_offline_never_reach_the_game(person, play, server):
    with Proxy(server.port) as proxy:
        export = play(4, proxy.url)
        person.keyboard.down("KeyD")
        proxy.flowing.clear()
        person.reads("Reconnecting")
        person.keyboard.up("KeyD")
        for _ in range(30):
            person.tap("Space")
        proxy.drop_connections()
        proxy.flowing.set()
        person.reads("The connection dropped")
        person.start()
        assert person.score()["shots"] == "0"
    exported = export()
    assert edges(exported) == HELD_THEN_FORCED
    assert causes(exported) == ["network"]
    assert exported["games"][0]["involuntary_pauses"] == "1"


def test_a_second_tab_is_kept_out_until_the_first_pauses(person, play):
    export = play(6)
    person.tap("Space")
    second = Person(person.page.context.new_page())
    second.page.goto(person.page.url)
    second.reads("being played in another tab")
    person.keyboard.press("Escape")
    second.sees("ready")
    second.start()
    person.page.locator("#start").click()
    second.tap("KeyW")
    assert second.score() == person.score()
    assert edges(export()) == tap_edges("fire", "thrust")


def test_a_frozen_page_pauses_where_it_froze(person, play):
    export = play(4)
    person.page.evaluate("{ const end = Date.now() + 2000; while (Date.now() < end); }")
    person.reads("This computer fell behind")
    [pause] = export()["pauses"]
    assert pause["cause"] == "frozen"
    assert int(pause["after_tick"]) < 45


def test_no_play_is_lost_to_a_killed_server_or_a_graceful_restart(person, play, own_server):
    export = play(5, on=own_server)
    person.tap("Space")
    own_server.kill()
    person.reads("Reconnecting")
    own_server.start()
    person.start()
    person.tap("KeyW")
    own_server.process.send_signal(signal.SIGTERM)
    assert own_server.process.wait(10) == 0
    assert edges(export()) == tap_edges("fire", "thrust")
    own_server.start()
    person.page.reload()
    person.start()
    person.score()
    assert causes(export()) == ["network", "shutdown"]


def test_a_game_that_cannot_be_saved_is_not_shown_as_finished(person, play, server):
    export = play(2)
    person.wait(1200)
    with failing_writes(server):
        person.tap("Space")
        person.reads("The server cannot save just now")
        person.wait(1500)
        person.sees("waiting")
        assert export()["games"][0]["status"] == "unfinished"
    person.page.locator("#score:visible, #ready:visible").wait_for()
    if person.page.locator("#ready").is_visible():
        person.start()
    assert person.score()["shots"] == "1"


def test_a_failed_save_is_not_held_against_the_player(person, play, server):
    export = play(6, pauses={"network": 0})
    with failing_writes(server):
        person.reads("The server cannot save just now")
        person.wait(1500)
    person.reads("Your game is saved")
    assert causes(export()) == ["storage"]


def test_a_page_whose_game_a_restore_removed_moves_on(person, play, own_server, tmp_path):
    export = play(1, on=own_server, count=2)
    person.score()
    own_server.run("backup", tmp_path / "backup")
    person.page.get_by_role("button", name="Continue").click()
    person.sees("ready")
    own_server.kill()
    own_server.run("restore", tmp_path / "backup", "--yes")
    own_server.start()
    person.page.locator("#start").click()
    person.reads("Game 1 finished and saved")
    assert len(export()["games"]) == 1


@pytest.mark.parametrize(("late_s", "paused"), [(1.5, []), (3.4, ["network"])])
def test_a_late_answer_to_resume_does_not_set_the_clock_back(
    person, server, study_name, late_s, paused
):
    with Proxy(server.port, hold=(b'"playing","resume_number"', late_s)) as proxy:
        person.reach_game(f"{proxy.url}/s/{server.publish(study_name, ticks=90)}")
        person.page.locator("#start").click()
        if paused:
            person.sees("waiting")
            person.sees("ready")
        else:
            person.sees("playing")
            person.tap("Space")
            person.score()
    export = server.export(study_name)
    assert causes(export) == paused
    assert len(export["keys"]) == (0 if paused else 2)
    assert all(float(row["arrival_ms"]) - float(row["browser_ms"]) < 1000 for row in export["keys"])
