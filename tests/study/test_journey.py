from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from sqlalchemy import update

from app.analysis.sample import Choice, draw, verdict_on
from app.analysis.stages import stages_of
from app.bots.visitor import DEVICE
from app.store import erasure, games, ledger, players
from app.store.study_tables import Arrival, Visit
from app.store.tables import Game
from simulation.errors import InputError
from tests.support.client import raw_client
from tests.support.journey import GAME, PAY, finish_game, sessions
from tests.support.prolific import new_id, query

QUESTION = {"name": "q", "ask": "Which?", "options": ["No", "Yes"], "answer": "Yes", "hint": "Hm."}
QUIZ = {"type": "quiz", "tries": 2, "questions": [QUESTION]}
SCRIPT = "</textarea><script>alert(1)</script>"


@pytest.fixture
def begin(publish, prolific, visitor):
    def begun(*steps, **settings):
        study = publish(**{"sessions": sessions(*steps)} | settings)
        return visitor().land(study, query(prolific.start()))

    return begun


def earned(server, study):
    accounts = server.database.read(ledger.accounts, study)
    return [(a.session, entry.reason, entry.cents) for a in accounts for entry in a.entries]


def turn_back(server, someone, **hours):
    values = {name: getattr(Visit, name) - h * 3600 for name, h in hours.items()}
    earlier = update(Visit).filter_by(player_id=someone.player.id).values(values)
    server.database.write(lambda session: session.execute(earlier))


def test_an_old_or_doubled_form_changes_nothing(begin):
    pages = [{"type": "page", "page": f"Page {n}."} for n in range(3)]
    someone = begin(*pages, GAME).get_ready()
    first = someone.at
    assert "Page 1." in someone.send().text
    assert "Page 1." in someone.send(at=first).text
    assert "Page 1." in someone.send(at="1-step-2").text
    assert "Page 2." in someone.send("skip").text
    game = someone.send().at
    assert someone.send("skip").at == game, "only a test may skip a game"


def test_completing_ten_times_at_once_pays_once(server, begin, study_name):
    someone = begin().get_ready()
    server.database.write(finish_game, someone.player.id, 41_720)
    with ThreadPoolExecutor(10) as pool:
        pages = list(pool.map(lambda _: requests.post(someone.link, {"at": someone.at}), range(10)))
    assert len({(page.status_code, page.text) for page in pages}) == 1
    assert "submissions/complete?cc=DONE1" in pages[0].text
    assert sorted(earned(server, study_name)) == [(1, "base", 1200), (1, "bonus", 835)]


def test_a_quiz_can_be_tried_again_with_the_instructions_in_view(server, begin):
    someone = begin({"type": "page", "page": "The rules."}, QUIZ, GAME).get_ready().send()
    assert "Hm." not in someone.text
    assert someone.send().status == 422 and "2 tries" in someone.text, "a blank uses no try"
    first = someone.at
    someone.send(**{"q-q": 0}).send(**{"at": first, "q-q": 0})
    assert all(words in someone.text for words in ("Hm.", "The rules.", "1 try left"))
    assert "game_id" in someone.send(**{"q-q": 1}).text
    tries = [r for r in server.database.read(players.responses, someone.player.id) if r.step == 1]
    assert [(r.answers, r.wrong) for r in tries] == [({"q": "No"}, ["q"]), ({"q": "Yes"}, [])]


def test_each_early_ending_has_its_code_and_its_pay(server, publish, prolific, visitor):
    codes = {"completed": "DONE", "declined": "NO", "device": "PC", "other": "EARLY"}
    study = publish(
        sessions=[{"steps": [QUIZ, {**GAME, "count": 3}], "codes": codes}],
        pay={**PAY, "screen_out": "0.50"},
    )
    declines, slow, fails, leaves = (visitor().land(study, query(prolific.start())) for _ in "1234")
    assert "cc=NO" in declines.send("decline").text
    slow.send("agree")
    requests.post(f"{slow.link}/device", json={**DEVICE, "keyboard": False})
    assert "cc=PC" in slow.send("stop").text
    assert "cc=EARLY" in fails.get_ready().send(**{"q-q": 0}).send(**{"q-q": 0}).text
    leaves.get_ready().send(**{"q-q": 1}).play(1000).send("withdraw", erase="on")
    assert "cc=EARLY" in leaves.text and "$4.20" in leaves.text and leaves.player.asked_for_erasure
    endings = [someone.reload().player.ending for someone in (declines, slow, fails, leaves)]
    assert endings == ["declined", "device", "quiz", "withdrew"]
    paid = [("screen_out", 50), ("screen_out", 50), ("bonus", 20), ("part_pay", 400)]
    assert [entry[1:] for entry in earned(server, study)] == paid


def test_a_survey_keeps_what_was_typed_as_text(server, begin):
    questions = [
        {"name": "age", "ask": "Age?", "type": "number", "least": 18},
        {"name": "games", "ask": "Which?", "type": "choices", "options": ["<b>", "B", "C"]},
        {"name": "note", "ask": "More?", "type": "text"},
    ]
    someone = begin({"type": "survey", "questions": questions}, GAME).get_ready()
    form = {"q-games": [0, 2, 9], "q-note": SCRIPT}
    for age, prompt in [("17", "at least 18"), ("nan", "give a number"), ("", "Please answer")]:
        assert prompt in someone.send(**form, **{"q-age": age}).text
        assert SCRIPT in someone.text and SCRIPT not in someone.html and "> <b>" not in someone.html
    someone.send(**form, **{"q-age": " 31 "})
    answers = server.database.read(players.responses, someone.player.id)[-1].answers
    assert answers == {"age": 31, "games": ["<b>", "C"], "note": SCRIPT}


def test_a_break_cannot_be_cut_short_and_its_length_is_kept(server, begin):
    someone = begin({"type": "break", "seconds": 300}, GAME).get_ready()
    assert "Take a break" in someone.send().text
    turn_back(server, someone, shown_at=0.1)
    assert "game_id" in someone.send(hidden_s=355).text
    rest = server.database.read(players.responses, someone.player.id)[-1]
    assert rest.hidden_s == 355 and 360 <= rest.answered_at - rest.shown_at < 400


def test_a_timed_block_ends_with_the_game_that_passes_its_time(server, begin):
    someone = begin({**GAME, "count": None, "minutes": 7 / 1800}).get_ready()
    assert [someone.play().stage for _ in range(3)] == ["step", "step", "ended"]


def test_a_second_session_keeps_the_condition_and_rounds_once(server, publish, prolific, visitor):
    study = publish(
        conditions={"names": ["a", "b"]},
        sessions=sessions(count=2, opens_after_hours=12, closes_after_hours=72),
        pay={**PAY, "exceptions": [{"session": 2, "base": "15"}]},
    )
    first = prolific.start()
    someone = visitor().land(study, query(first)).get_ready().play(1001)
    condition = someone.player.condition
    second = query(prolific.start(first["participant"], study_id=new_id()), session=2)
    due = ("study", "due", study, "--ids")
    assert "Please come back between" in someone.text and server.run(*due).stdout == ""
    assert visitor().land(study, query(prolific.start(), session=2)).status == 403

    turn_back(server, someone, ended_at=13)
    assert server.run(*due).stdout.split() == [first["participant"]]
    assert someone.send("return", at="1-ended-1").stage == "ended", "Prolific could not pay it"
    back = visitor().land(study, second)
    assert "DONE1" not in back.text and back.send("return").stage == "device"
    assert "DONE2" in back.get_ready().play(1001).text
    assert back.player.condition == condition and back.player.ending == "completed"
    played = server.database.read(games.begun_by, back.player.id)
    assert [(game.session, game.game_number) for game in played] == [(1, 1), (2, 2)]
    expected = [(1, "base", 1200), (1, "bonus", 21), (2, "base", 1500), (2, "bonus", 20)]
    assert sorted(earned(server, study)) == expected


@pytest.mark.parametrize(("hours", "words"), [(11, "come back between"), (73, "ended on")])
def test_nobody_returns_outside_the_window(server, publish, visitor, hours, words):
    window = sessions(count=2, opens_after_hours=12, closes_after_hours=72)
    someone = visitor().land(publish("sona", sessions=window), "id=77").get_ready().play()
    turn_back(server, someone, ended_at=hours)
    assert words in someone.send("return", at="1-ended-1").text


def test_an_edit_is_a_new_version_and_each_keeps_theirs(server, publish, prolific, visitor):
    study = publish(consent="Old.")
    early = visitor().land(study, query(prolific.start()))
    with pytest.raises(InputError, match=r"base pay of \$12.00 in session 1"):
        publish(pay={**PAY, "base": "15.00"})
    publish(consent="New.", pay={**PAY, "per_point": "0.0004"})
    assert "New." in visitor().land(study, query(prolific.start())).text
    assert "Old." in early.reload().text
    server.run("study", "close", study)
    assert "not taking new" in visitor().land(study, query(prolific.start())).text
    assert "$12.20" in early.get_ready().play(1000).text


def test_a_link_for_the_wrong_session_files_no_submission(server, publish, prolific, visitor):
    study, first = publish(sessions=sessions(count=2)), prolific.start()
    someone = visitor().land(study, query(first)).get_ready()
    second = prolific.start(first["participant"], study_id=new_id())
    assert "finished the one before" in visitor().land(study, query(second, session=2)).text
    someone.play()
    assert "had already" in visitor().land(study, query(second)).text
    assert [a.session for a in server.database.read(players.arrivals, someone.player.id)] == [1]
    assert visitor().land(study, query(second, session=2)).send("return").stage == "device"


def test_coming_back_early_offers_no_code(publish, prolific, visitor):
    study, first = publish(sessions=sessions(count=2, opens_after_hours=12)), prolific.start()
    visitor().land(study, query(first)).get_ready().play()
    second = prolific.start(first["participant"], study_id=new_id())
    page = visitor().land(study, query(second, session=2)).text
    assert "DONE1" not in page and "return the submission" in page


def test_a_submission_that_came_early_opens_no_session_until_it_comes_again(
    server, publish, prolific, visitor
):
    study, first = publish(sessions=sessions(count=2, opens_after_hours=12)), prolific.start()
    someone = visitor().land(study, query(first)).get_ready().play()
    second = query(prolific.start(first["participant"], study_id=new_id()), session=2)
    someone.land(study, second)
    turn_back(server, someone, ended_at=13)
    earlier = update(Arrival).filter_by(player_id=someone.player.id)
    earlier = earlier.values(created_at=Arrival.created_at - 13 * 3600)
    server.database.write(lambda session: session.execute(earlier))
    assert "Please open it from there" in someone.send("return", at="1-ended-1").text
    assert someone.land(study, second).send("return").stage == "device"


def test_a_returned_submission_opens_no_session(server, publish, prolific, visitor):
    study, first = publish(sessions=sessions(count=2, opens_after_hours=12)), prolific.start()
    someone = visitor().land(study, query(first)).get_ready().play()
    second = prolific.start(first["participant"], study_id=new_id())
    someone.land(study, query(second, session=2))
    second["status"] = "RETURNED"
    turn_back(server, someone, ended_at=13)
    assert "has been returned" in someone.land(study, query(second, session=2)).text


@pytest.mark.parametrize("how", ["withdrew", "erased", "late"])
def test_someone_who_can_have_no_second_session_is_asked_to_return_its_submission(
    server, publish, prolific, visitor, how
):
    study, first = publish(sessions=sessions(count=2)), prolific.start()
    someone = visitor().land(study, query(first)).get_ready().play()
    if how == "withdrew":
        someone.send("withdraw")
    elif how == "erased":
        server.database.write(erasure.erase, someone.player.id)
    else:
        turn_back(server, someone, ended_at=200)
    second = prolific.start(first["participant"], study_id=new_id())
    page = someone.land(study, query(second, session=2)).text
    assert "please return" in page and "DONE1" not in page


def test_a_missed_window_ends_the_study_with_its_debrief_and_no_more_pay(server, publish, visitor):
    study = publish("sona", sessions=sessions(count=2), debrief="What it was about.")
    late, gone, due = (visitor().land(study, f"id={n}").get_ready().play() for n in (77, 78, 79))
    for someone in (late, gone):
        turn_back(server, someone, ended_at=200)
    assert "What it was about." in late.reload().text and "ended on" in late.send().text
    assert "Ended 1 " in server.run("pay", "end-idle", study, typed="y\n").stdout
    assert [one.player.ending for one in (late, gone, due)] == ["abandoned", "abandoned", None]
    assert earned(server, study) == [(1, "base", 1200)] * 3


def test_someone_who_leaves_as_their_last_game_ends_has_finished(server, begin, study_name):
    someone = begin().get_ready()
    server.database.write(finish_game, someone.player.id, 0)
    someone.go_idle()
    server.run("pay", "end-idle", study_name, typed="y\n")
    assert someone.player.ending == "completed"
    assert earned(server, study_name) == [(1, "base", 1200)]
    [visit] = server.database.read(players.visits, someone.player.id)
    assert visit.ended_at == server.database.read(games.latest_of, visit.player_id).finished_at


def test_a_raised_target_lets_in_those_who_wait(publish, prolific, visitor):
    study = publish(conditions={"target": 1}, most_at_once=1)
    _, waiter = (visitor().land(study, query(prolific.start())).get_ready() for _ in range(2))
    assert waiter.stage == "waiting"
    publish(conditions={"target": 10}, most_at_once=2)
    assert waiter.reload().stage == "step"


def test_the_next_person_at_a_shared_computer_can_begin(server, publish, visitor):
    study = publish("anyone", pay=None)
    computer = visitor().land(study).get_ready().play()
    assert "<button>Begin as a new player" in computer.get(f"{server.url}/s/{study}").html


def test_the_export_marks_practice_and_keeps_a_passed_device_check(server, publish, visitor):
    steps = sessions({**GAME, "practice": True}, GAME, count=2)
    study = publish("sona", sessions=steps)
    someone = visitor().land(study, "id=77").get_ready().play(1000).play(10)
    assert someone.send("return").stage == "device"
    export = server.export(study)
    assert [game["practice"] for game in export["games"]] == ["TRUE", "FALSE"]
    [person] = export["participants"]
    assert (person["device_accepted"], person["fails_score_rule"]) == ("TRUE", "TRUE")
    [sampled] = draw(server.database, study, Choice()).people
    assert [list(stage.values("points")) for stage in stages_of(sampled)] == [[10]]
    assert verdict_on(sampled.games).fails_score_rule


def test_a_later_session_has_the_codes_of_its_day_and_outlives_an_edit(publish, visitor):
    study = publish("sona", sessions=sessions(count=2))
    one, other = (visitor().land(study, f"id={n}").get_ready() for n in (77, 78))
    publish("sona", sessions=[{"steps": [GAME], "codes": {"completed": f"NEW{n}"}} for n in "12"])
    assert "DONE1" in one.play().text
    assert "NEW2" in one.send("return").get_ready().play().text
    publish("sona")
    assert (
        "DONE2"
        in other.play().land(study, "id=78&session=2").send("return").get_ready().play().text
    )


def test_the_lab_sees_who_asks_for_erasure_and_can_find_a_lost_link(server, publish, visitor):
    study = publish("sona")
    someone = visitor().land(study, "id=77").get_ready()
    assert (
        server.run("study", "link", study, 77, "--url", server.url).stdout.strip() == someone.link
    )
    assert someone.player.id not in server.run("study", "status", study).stdout
    someone.send("withdraw", erase="on")
    assert someone.player.id in server.run("study", "status", study).stdout


@pytest.mark.parametrize(
    ("cause", "ending"), [("blur", "pauses"), ("network", "connection"), ("reload", "pauses")]
)
def test_each_kind_of_pause_has_its_own_limit(server, begin, cause, ending):
    limits = {"voluntary": 1, "network": 1}
    someone = begin({**GAME, "parameters": {"ticks": 900}}, pauses=limits).get_ready()
    game = server.database.read(games.latest_of, someone.player.id)
    other = "network" if ending == "pauses" else "hidden"
    with raw_client(server, {"token": someone.player.token, "game_id": game.id}) as client:
        answers = []
        for why in (cause, other, cause):
            number = client.ask("resume")["resume_number"]
            answers.append(client.ask("open", [number, 0, [], why])["status"])
        assert answers == ["ready", "ready", "over"]
        assert client.ask("resume")["status"] != "playing"
    assert someone.reload().player.ending == ending
    assert server.database.read(lambda session: session.get(Game, game.id)).resume_number == 3
