from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from cryptography.hazmat.primitives.asymmetric import rsa

from app.store import ledger, players
from tests.support.journey import GAME, sessions
from tests.support.prolific import new_id, query


def people(server, study):
    return server.database.read(players.of_study, study)


def test_ninety_arriving_at_once_and_each_twice_make_ninety(server, publish, prolific, visitor):
    conditions = {"names": ["a", "b", "c"], "target": 30}
    study = publish(conditions=conditions)
    links = [query(prolific.start()) for _ in range(90)]
    with ThreadPoolExecutor(180) as pool:
        twice = [link for link in links for _ in range(2)]
        arrived = list(pool.map(lambda link: visitor().land(study, link).get_ready(), twice))
    assert {someone.stage for someone in arrived} == {"step"}
    assert len({someone.link for someone in arrived}) == 90
    assigned = [player.condition for player in people(server, study)]
    assert sorted(assigned) == sorted("abc" * 30)


def test_the_link_reopens_every_stage_even_after_a_crash(server, publish, prolific, visitor):
    steps = [{"type": "page", "page": "Read."}, {**GAME, "count": 2}]
    study = publish(conditions={"names": ["a", "b"]}, sessions=sessions(*steps), debrief="Why.")
    link = query(prolific.start())
    someone = visitor().land(study, link)
    moves = [
        lambda: someone.send("agree"),
        someone.get_ready,
        someone.send,
        lambda: (someone.play(5000), server.kill(), server.start()),
        lambda: someone.play(100),
        someone.send,
    ]
    for move in moves:
        move()
        assert visitor().land(study, link).html == someone.reload().html
    assert "DONE1" in someone.text and "$13.02" in someone.text
    assert len(people(server, study)) == 1


def test_one_prolific_id_with_two_submissions_is_one_person(server, publish, prolific, visitor):
    study, first = publish(), prolific.start()
    someone = visitor().land(study, query(first)).get_ready()
    again = visitor().land(study, query(prolific.start(first["participant"])))
    assert again.link == someone.link


def test_an_assignment_that_passes_to_another_worker_pays_that_worker(server, publish, visitor):
    study, assignment = publish("mturk"), f"assignmentId={new_id()}&hitId=H"
    visitor().land(study, f"workerId=A&{assignment}").get_ready()
    visitor().land(study, f"workerId=B&{assignment}").get_ready().play(100)
    assert len(people(server, study)) == 2
    assert [a.recruiter_id for a in server.database.read(ledger.accounts, study)] == ["B"]


def test_looking_at_a_task_makes_no_participant(server, publish):
    study = publish("mturk")
    page = requests.get(f"{server.url}/s/{study}?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE")
    assert "Accept this task" in page.text and people(server, study) == []


@pytest.mark.parametrize(
    ("recruiter", "own", "guess"),
    [
        ({"kind": "sona"}, "id=1234", "id=1234"),
        ({"kind": "connect"}, f"participantId=P&assignmentId={'x' * 20}", "participantId=P"),
        ({"kind": "mturk"}, "workerId=W&assignmentId=1", "workerId=W&assignmentId=1"),
        ({"kind": "link", "id_parameter": "who"}, "who=me", "who=me"),
        (
            {"kind": "prolific", "verify": "none"},
            f"PROLIFIC_PID={'a' * 24}&STUDY_ID={'b' * 24}&SESSION_ID={'c' * 24}",
            f"PROLIFIC_PID={'a' * 24}&STUDY_ID={'b' * 24}&SESSION_ID={'d' * 24}",
        ),
    ],
    ids=lambda value: value["kind"] if isinstance(value, dict) else "",
)
def test_a_recruiter_id_alone_opens_nothing(publish, visitor, recruiter, own, guess):
    study = publish(recruiter=recruiter)
    early = visitor().land(study, guess)
    someone = visitor().land(study, own).get_ready()
    assert someone.stage == "step"
    assert early.reload().status == 404, "a link that was taken beforehand stops working"
    late = visitor().land(study, guess)
    assert late.status == 403 and "/p/" not in late.text
    assert someone.land(study, own).stage == "step", "their own browser still gets in"


def test_prolific_must_know_the_link(server, publish, prolific, visitor):
    study, real, other = publish(), prolific.start(), prolific.start()
    visitor().land(study, query(real)).get_ready()
    assert visitor().land(study, query({**real, "id": new_id()})).status == 403
    assert visitor().land(study, query({**real, "id": other["id"]})).status == 403
    unfilled = visitor().land(study, query({**real, "participant": "{{%PROLIFIC_PID%}}"}))
    assert unfilled.status == 400 and "PROLIFIC_PID is missing, or was not filled" in unfilled.text
    assert visitor().land(study).status == 403
    assert requests.post(f"{server.url}/s/{study}", {"bot": 1}).status_code == 403
    assert len(people(server, study)) == 1


def test_a_signed_link_is_checked_once(publish, prolific, visitor):
    signing = {"kind": "prolific", "verify": "signature", "study_ids": [prolific.study_id]}
    study, real = publish(recruiter=signing), prolific.start()
    elsewhere = prolific.start(real["participant"], study_id=new_id())
    for submission, token in [
        (real, ""),
        (real, prolific.signed(real, key=rsa.generate_private_key(65537, 2048))),
        (real, prolific.signed(real, lifetime_s=-100)),
        (real, prolific.signed(prolific.start())),
        (elsewhere, prolific.signed(elsewhere)),
    ]:
        assert visitor().land(study, query(submission, prolific_token=token)).status == 403
    someone = visitor().land(study, query(real, prolific_token=prolific.signed(real)))
    expired = query(real, prolific_token=prolific.signed(real, lifetime_s=-100))
    assert visitor().land(study, expired).link == someone.link


def test_personal_links_are_the_only_way_in_and_are_stable(server, publish, visitor):
    study = publish("personal")
    invite = ("study", "invite", study, "--url", server.url)
    first, second = server.run(*invite, "s01", "s02").stdout.split()
    assert server.run(*invite, "s02").stdout.strip() == second != first
    assert visitor().land(study).status == 403
    publish("personal", welcome="Welcome to a later version.", consent="Agree to a later version?")
    someone = visitor().get(first.split(",")[1])
    assert "Welcome to a later version." in someone.reload().text
    assert "Agree to a later version?" in someone.send().text
    assert "cannot be a label" in server.run(*invite, "=1+1", check=False).stderr


def test_a_personal_link_waits_while_the_study_is_closed(server, publish, visitor):
    study = publish("personal")
    link = server.run("study", "invite", study, "--url", server.url, "s01").stdout.split(",")[1]
    server.run("study", "close", study)
    assert visitor().get(link.strip()).status == 403
    publish("personal")
    assert "$12.00" in visitor().get(link.strip()).send().get_ready().play().text


def test_sona_gets_its_code_back(publish, visitor):
    credit = "https://school.example/webstudy_credit.aspx?experiment_id=1&survey_code={id}"
    study = publish("sona", sessions=[{"steps": [GAME], "codes": {"completed": credit}}])
    assert credit.format(id=4321) in visitor().land(study, "id=4321").get_ready().play().text
