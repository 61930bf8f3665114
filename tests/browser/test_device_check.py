import pytest

from tests.support.proxy import Proxy

COARSE_CLOCK = """
const now = performance.now.bind(performance);
performance.now = () => Math.floor(now() / 100) * 100;
"""
SLOW_SCREEN = "requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100)"
NO_WEBSOCKETS = "WebSocket = class { close() {} }"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (COARSE_CLOCK, "rounds its clock to 100 ms"),
        (SLOW_SCREEN, "frames a second, and the game needs 28"),
        (NO_WEBSOCKETS, "could not open a live connection"),
    ],
    ids=["clock", "screen", "websocket"],
)
def test_a_browser_that_cannot_keep_time_is_turned_away_kindly(
    person, server, study_name, script, message
):
    person.page.add_init_script(script)
    person.arrive(f"{server.url}/s/{server.publish(study_name)}")
    person.try_keys()
    person.reads(message)
    person.reads("no fault of yours")
    export = server.export(study_name)
    assert export["participants"][0]["device_accepted"] == "FALSE"
    assert export["games"] == []


def test_the_study_sets_the_limits_and_a_mended_fault_passes(person, server, study_name):
    server.publish(study_name, device={"least_window_width_px": 1000})
    person.arrive(f"{server.url}/s/{study_name}")
    person.try_keys()
    person.reads("This window is 900 × 640, and the game needs 1000 × 500")
    person.page.set_viewport_size({"width": 1000, "height": 640})
    with person.page.expect_navigation():
        person.page.get_by_role("link", name="Check again").click()
    person.try_keys()
    person.sees("ready")


def test_a_slow_connection_and_a_missing_keyboard_are_both_named(person, server, study_name):
    server.publish(study_name, device={"most_round_trip_ms": 100})
    with Proxy(server.port, round_trip_ms=150) as proxy:
        person.arrive(f"{proxy.url}/s/{study_name}")
        person.page.get_by_role("button", name="I have no keyboard").click()
        person.reads("physical keyboard")
        person.reads("needs 100 ms or less")
    assert float(server.export(study_name)["participants"][0]["round_trip_ms"]) >= 150
