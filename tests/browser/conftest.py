import pytest

from tests.support.browser import Person, chromium


# Playwright keeps an event loop running, which other modules' tests could not run beside.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def person(browser):
    with browser.new_context(viewport={"width": 900, "height": 640}) as context:
        someone = Person(context.new_page())
        yield someone
        assert someone.errors == []


@pytest.fixture
def play(person, server, study_name):
    """Brings the person to the first tick of a new game, and gives a way to export it."""

    def begin(seconds, url=None, on=server, **settings):
        on.publish(study_name, ticks=seconds * 30, **settings)
        person.reach_game(f"{url or on.url}/s/{study_name}")
        person.start()
        return lambda: on.export(study_name)

    return begin
