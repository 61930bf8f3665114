"""Real Chromium, and a participant who uses it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)

# The page's own record of what the keyboard really sent, to hold the export against.
LOG_KEYS = """
window.keyLog = [];
for (const type of ["keydown", "keyup"]) {
  const log = (e) => e.repeat || keyLog.push([e.code, type.slice(3), e.timeStamp]);
  addEventListener(type, log, true);
}
"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
        )


class Person:
    def __init__(self, page):
        self.page = page
        self.keyboard = page.keyboard
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("console", lambda m: "Content Security" in m.text and self.errors.append(m.text))
        page.add_init_script(LOG_KEYS)

    def arrive(self, link):
        self.page.goto(link)
        self.page.get_by_role("button", name="Begin").click()
        self.page.get_by_role("heading", name="Try the keys").wait_for()
        self.page.wait_for_load_state()

    def try_keys(self):
        for key in self.page.locator("kbd").all():
            self.keyboard.press(key.get_attribute("data-code"))

    def reach_game(self, link):
        self.arrive(link)
        self.try_keys()
        self.sees("ready")

    def start(self):
        self.page.locator("#start").click()
        self.sees("playing")

    def sees(self, state):
        expect(self.page.locator("body")).to_have_attribute("data-state", state)

    def reads(self, text):
        expect(self.page.get_by_text(text)).to_be_visible()

    def wait(self, ms):
        self.page.wait_for_timeout(ms)

    def tap(self, key, ms=60, then_ms=60):
        self.keyboard.press(key, delay=ms)
        self.wait(then_ms)

    def score(self):
        self.sees("score")
        figures = self.page.locator("[data-measure]").all()
        return {figure.get_attribute("data-measure"): figure.inner_text() for figure in figures}


def edges(export):
    return [(row["key"], row["action"], row["flag"]) for row in export["keys"]]


def tap_edges(*keys):
    return [(key, action, "") for key in keys for action in ("down", "up")]
