"""The bundled experiments, shortened, from a recruiter's link to the completion code."""

import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect

from app.store import ledger, players
from app.study.scaffold import copy_bundled
from app.study.steps import Quiz
from app.study.studyfile import read_study_file
from tests.support.journey import GAME, Visitor, sessions
from tests.support.prolific import FakeProlific, new_id, query
from tests.support.server import Server


@pytest.fixture(scope="module")
def prolific():
    with FakeProlific() as running:
        yield running


@pytest.fixture(scope="module")
def server(tmp_path_factory, prolific):
    with Server(tmp_path_factory.mktemp("home"), env=prolific.env) as running:
        yield running
        assert "Traceback" not in running.log_path.read_text()


def open_shortened(server, template, folder, games):
    """As a lab would: copy it, fill it in and open it. Returns the right answers to its quizzes."""
    file = copy_bundled(template, folder)
    text = (
        file.read_text().replace("REPLACE", "CODE").replace("after_hours = 12", "after_hours = 0")
    )
    file.write_text(text.replace("count = 20", f"count = {games}\nparameters = {{ ticks = 15 }}"))
    (folder / "pages/consent.md").write_text("# Consent\n\n{{pay}}")
    server.run("study", "open", file)
    steps = [s for part in read_study_file(file).definition.sessions for s in part.steps]
    return {q.name: q.answer for s in steps if isinstance(s, Quiz) for q in s.questions}


def position(page):
    return page.locator("[name=at]").first.get_attribute("value")


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def go_through(person, answers, code="CODE-1"):
    """To the end of the session, reloading at every step. Returns what was met."""
    page, met = person.page, []
    while not page.locator("#code").count():
        at = position(page)
        page.reload()
        assert position(page) == at
        met.append(page.locator("h1").first.inner_text())
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
        if "consent" in at:
            press(page, "I agree")
        elif "device" in at:
            with page.expect_navigation():
                person.try_keys()
        elif page.locator("canvas").count():
            met[-1] = "game"
            page.locator("#start").click()
            person.sees("score")
            press(page, "Continue")
        elif met[-1] == "Check your understanding":
            for name, answer in answers.items():
                for question in page.locator(f"fieldset:has(#q-{name})").all():
                    question.get_by_label(answer, exact=True).check()
            press(page, "Check my answers")
        elif met[-1] == "About you":
            page.get_by_label("How old").fill("31")
            for answer in ("Non-binary", "1 to 5", "Asteroids"):
                page.get_by_label(answer, exact=True).check()
            press(page, "Send my answers")
        else:
            press(page, re.compile("Continue|Finish"))
    page.reload()
    expect(page.locator("#code")).to_have_text(code)
    return met


def test_experiment_1(person, server, prolific, tmp_path):
    answers = open_shortened(server, "experiment-1", tmp_path / "one", games=2)
    person.page.goto(f"{server.url}/s/one?{query(prolific.start())}")
    person.page.reload()
    person.page.get_by_role("link", name="Begin").click()
    assert go_through(person, answers) == [
        *("Consent", "Try the keys", "The game", "Flying", "Destroying the fortress"),
        *("Check your understanding", "game", "game", "About you", "What this study is about"),
    ]
    back = person.page.get_by_role("link", name="Return to Prolific")
    expect(back).to_have_attribute("href", re.compile(r"/submissions/complete\?cc=CODE-1$"))
    person.page.go_back()
    expect(person.page.locator("#code")).to_be_visible()
    [account] = server.database.read(ledger.accounts, "one")
    assert ledger.cents(account.entries) == 1200
    assert [game["status"] for game in server.export("one")["games"]] == ["finished"] * 2


def test_experiment_2(person, server, prolific, tmp_path):
    answers = open_shortened(server, "experiment-2", tmp_path / "two", games=1)
    page, first = person.page, prolific.start()
    page.goto(f"{server.url}/s/two?{query(first)}")
    page.get_by_role("link", name="Begin").click()
    assert "About you" not in go_through(person, answers)
    person.reads("You will find the next session on Prolific")

    page.context.clear_cookies()
    second = prolific.start(first["participant"], study_id=new_id())
    page.goto(f"{server.url}/s/two?{query(second, session=2)}")
    page.get_by_role("link", name="Begin").click()
    press(page, "Begin session 2")
    page.get_by_role("heading", name="Try the keys").wait_for()
    met = go_through(person, answers, code="CODE-3")
    assert met[-3:] == ["game", "About you", "What this study is about"]
    games = server.export("two")["games"]
    assert [game["session"] for game in games] == ["1", "2"]
    assert {game["condition"] for game in games} == {"-".join(game["game"] for game in games)}
    assert len(server.database.read(ledger.accounts, "two")) == 2


def test_a_study_entered_from_another_site_s_frame_needs_no_cookie(person, server, study_name):
    server.publish(study_name, recruiter={"kind": "mturk"}, sessions=sessions(), consent="Agree?")
    link = f"{server.url}/s/{study_name}?workerId=W&assignmentId={new_id()}"

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe src="{link}" width="800" height="500"></iframe>'.encode())

    with HTTPServer(("127.0.0.1", 0), Site) as site:
        threading.Thread(target=site.handle_request).start()
        person.page.goto(f"http://localhost:{site.server_port}")
    with person.page.expect_popup() as opened:
        person.page.frame_locator("iframe").get_by_role("link", name="Begin").click()
    tab = opened.value
    for step in (lambda: press(tab, "I agree"), tab.reload):
        tab.wait_for_load_state()
        tab.context.clear_cookies()
        step()
    with tab.expect_navigation():
        for key in ("KeyW", "Space"):
            tab.keyboard.press(key)
    tab.context.clear_cookies()
    tab.locator("#start").click()
    press(tab, "Continue")
    expect(tab.locator("#code")).to_have_text("DONE1")


def test_waiting_ends_by_itself_and_a_break_does_not(person, server, study_name):
    rest = {"type": "break", "seconds": 2}
    steps = sessions(rest, {**GAME, "hints": False})
    server.publish(study_name, sessions=steps, most_at_once=1)
    other, page = Visitor(server).land(study_name).get_ready(), person.page
    person.arrive(f"{server.url}/s/{study_name}")
    person.try_keys()
    person.reads("Waiting for a place")
    other.send("withdraw")
    person.reads("Take a break")
    away = """(hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }"""
    page.evaluate(away, True)
    person.wait(3000)
    page.evaluate(away, False)
    person.reads("Take a break")
    press(page, "Continue")
    person.sees("ready")
    assert "Thrust" not in page.inner_text("body")
    assert page.locator("[data-measure]").count() == 1
    player = server.database.read(players.of_study, study_name)[1]
    assert server.database.read(players.responses, player.id)[-1].hidden_s >= 3


def test_a_personal_link_opens_at_the_welcome(person, server, study_name):
    server.publish(study_name, recruiter={"kind": "personal"}, welcome="It takes an hour.")
    invitation = server.run("study", "invite", study_name, "--url", server.url, "s01").stdout
    link = invitation.strip().split(",")[1]
    person.page.goto(link)
    person.reads("It takes an hour.")
    person.reach_game(link)
