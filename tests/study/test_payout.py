import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from flask import abort

from app.recruiters.payout import Payout
from app.recruiters.prolific import Prolific, ProlificError
from app.store import ledger
from simulation.errors import InputError
from tests.support.journey import GAME, PAY, sessions
from tests.support.prolific import TOKEN, query


@pytest.fixture
def study(publish):
    return publish(sessions=sessions({**GAME, "count": 2}))


@pytest.fixture
def finisher(study, prolific, visitor):
    def finished(points=41_720, status="AWAITING REVIEW"):
        submission = prolific.start()
        visitor().land(study, query(submission)).get_ready().play(points).play()
        submission["status"] = status
        return submission

    return finished


@pytest.fixture
def payout(server, prolific):
    client = Prolific(prolific.root, TOKEN, timeout_s=2)
    return Payout(server.database, client, sleep=lambda _: None)


def states(server, study):
    accounts = server.database.read(ledger.accounts, study)
    return Counter(f"{entry.reason} {entry.state}" for a in accounts for entry in a.entries)


def send(server, study, typed="y\n"):
    return server.run("pay", "send", study, typed=typed, check=False)


def test_paying_shows_the_total_and_asks_first(server, study, finisher, prolific):
    one, two = finisher(), finisher(points=1)
    refused = send(server, study, "n\n")
    assert "Pay participants $32.36?" in refused.stdout and "$11.15 with" in refused.stdout
    assert prolific.paid(one) == [] and one["status"] == "AWAITING REVIEW"
    send(server, study)
    assert states(server, study) == {"base confirmed": 2, "bonus sent": 2}
    assert "nothing to pay" in send(server, study).stdout
    prolific.settle()
    send(server, study)
    assert states(server, study) == {"base confirmed": 2, "bonus confirmed": 2}
    assert (prolific.paid(one), prolific.paid(two), one["status"]) == ([835], [1], "APPROVED")


def test_a_payment_that_times_out_is_unknown_until_it_shows(
    server, study, finisher, prolific, payout, tmp_path
):
    submission = finisher()
    prolific.after_paying = lambda: time.sleep(2.5)
    [batch] = payout.prepare(payout.plan(study).bonuses)
    with pytest.raises(ProlificError, match="may have been paid"):
        payout.pay(batch)
    with pytest.raises(InputError, match="ledger has changed"):
        payout.pay(batch)
    assert "unknown, and not shown on Prolific yet" in send(server, study).stdout
    listing = server.run("pay", "list", study, "--out", tmp_path / "list.csv", typed="y\n")
    assert "nothing to list" in listing.stdout
    assert states(server, study)["bonus unknown"] == 1
    prolific.settle()
    payout.plan(study)
    assert states(server, study)["bonus confirmed"] == 1 and prolific.paid(submission) == [835]


def test_several_commands_at_once_pay_once(server, study, finisher, prolific):
    submission = finisher()
    with ThreadPoolExecutor(3) as pool:
        done = list(pool.map(lambda _: send(server, study), range(3)))
    assert prolific.paid(submission) == [835]
    assert not any("Traceback" in one.stderr for one in done)


@pytest.mark.parametrize("seed", range(4))
def test_no_order_of_faults_pays_twice(server, study, finisher, prolific, payout, seed):
    chance, people, batches = random.Random(seed), {}, []
    prolific.after_paying = lambda: chance.random() < 0.5 and abort(502)

    def finish():
        points = chance.randrange(1, 200_000)
        people[finisher(points)["id"]] = min(2000, -(-points // 50))

    def plan():
        batches.extend(payout.prepare(payout.plan(study).bonuses))

    def pay():
        with suppress(InputError):
            payout.pay(chance.choice(batches)) if batches else None

    for move in chance.choices([finish, plan, pay, prolific.settle], [1, 2, 4, 1], k=40):
        move()
    for batch in payout.prepare(payout.plan(study).bonuses):
        with suppress(ProlificError):
            payout.pay(batch)
    assert {name: prolific.paid({"id": name}) for name in people} == {
        name: [cents] for name, cents in people.items()
    }


def test_only_what_prolific_would_pay_is_approved(server, study, finisher, prolific):
    racing = finisher(status="ACTIVE")
    timed_out, returned = finisher(100, "TIMED-OUT"), finisher(200, "RETURNED")
    stray = prolific.start(status="AWAITING REVIEW")
    prolific.after_reading = lambda s: s is racing and s.update(status="AWAITING REVIEW")
    lines = send(server, study).stdout.splitlines()
    assert (racing["status"], prolific.paid(racing)) == ("APPROVED", [835])
    for submission, amount in [(timed_out, "$12.02"), (returned, "$12.04")]:
        [line] = [line for line in lines if submission["participant"] in line]
        assert amount in line and submission["status"] in line and not prolific.paid(submission)
    assert stray["id"] in lines and stray["status"] == "AWAITING REVIEW"
    timed_out["status"] = "APPROVED"
    send(server, study)
    assert prolific.paid(timed_out) == [2], "approved by hand, it gets its bonus"


def test_a_second_submission_is_not_paid_as_well(server, study, finisher, prolific, visitor):
    first = finisher()
    send(server, study)
    second = prolific.start(first["participant"])
    visitor().land(study, query(second))
    second["status"] = "AWAITING REVIEW"
    prolific.settle()
    assert second["id"] in send(server, study).stdout
    assert second["status"] == "AWAITING REVIEW" and prolific.paid(second) == []


def test_part_pay_waits_until_prolific_will_not_pay_the_base(server, study, prolific, visitor):
    submission = prolific.start()
    someone = visitor().land(study, query(submission)).get_ready().play(500)
    assert "Ended 0" in server.run("pay", "end-idle", study, "--hours", 0).stdout
    someone.go_idle()
    assert "$6.10" in server.run("pay", "status", study).stdout
    server.run("pay", "end-idle", study, typed="y\n")
    assert "session is closed" in someone.reload().text
    for status in ("AWAITING REVIEW", "SCREENED OUT", "TIMED-OUT"):
        assert prolific.paid(submission) == []
        submission["status"] = status
        send(server, study)
    assert prolific.paid(submission) == [610]


def test_someone_approved_after_leaving_early_gets_the_bonus_but_no_part_pay(
    server, study, prolific, visitor
):
    submission = prolific.start()
    visitor().land(study, query(submission)).get_ready().play(40_000).send("withdraw")
    submission["status"] = "APPROVED"
    for _ in range(2):
        send(server, study)
        prolific.settle()
    assert prolific.paid(submission) == [800]
    assert states(server, study) == {"part_pay confirmed": 1, "bonus confirmed": 1}


def test_part_pay_above_prolific_s_reward_is_not_taken_as_covered(
    server, publish, prolific, visitor
):
    more = {"when": {"condition": "hard"}, "base": "30.00"}
    study = publish(
        conditions={"names": ["easy", "hard"], "target": 1},
        pay={**PAY, "exceptions": [more]},
        sessions=sessions({**GAME, "count": 2}),
    )
    submissions = [prolific.start(), prolific.start()]
    for someone in [visitor().land(study, query(one)).get_ready() for one in submissions]:
        someone.play().send("withdraw")
    for submission in submissions:
        submission["status"] = "APPROVED"
    assert "$15.00" in send(server, study).stdout
    assert states(server, study) == {"part_pay confirmed": 1, "part_pay owed": 1}


def test_base_pay_cannot_go_both_by_hand_and_by_approval(server, study, finisher, tmp_path):
    submission = finisher()
    listing = ("pay", "list", study, "--out", tmp_path / "list.csv", "--with-base")
    assert "twice" in server.run(*listing, typed="y\n", check=False).stderr
    assert states(server, study) == {"base owed": 1, "bonus owed": 1}
    by_hand = ("--from", "owed", "--to", "sent", "--only", "base", "--why", "By bank transfer")
    server.run("pay", "mark", study, *by_hand, typed="y\n")
    assert "base pay is marked as sent" in send(server, study).stdout
    assert submission["status"] == "AWAITING REVIEW"


def test_a_list_holds_an_amount_once_and_the_api_leaves_it(
    server, study, finisher, prolific, tmp_path
):
    listed = finisher()
    path = tmp_path / "bonuses.csv"
    server.run("pay", "list", study, "--out", path, typed="y\n")
    assert path.read_text() == f"{listed['participant']},8.35\n"
    paid_by_hand = finisher()
    paid_by_hand["bonus_payments"] = [800]
    again = server.run("pay", "list", study, "--out", path, typed="y\n", check=False)
    assert "exists" in again.stderr
    assert "another amount" in send(server, study).stdout
    assert prolific.paid(listed) == prolific.paid(paid_by_hand) == []
    mark = ("pay", "mark", study, "--from", "sent", "--to", "confirmed", "--why", "Seen")
    server.run(*mark, typed="y\n")
    assert states(server, study) == {"base confirmed": 2, "bonus confirmed": 1, "bonus owed": 1}


def test_a_list_holds_a_leaver_s_pay_only_when_asked(server, study, prolific, visitor, tmp_path):
    submission = prolific.start()
    visitor().land(study, query(submission)).get_ready().play(500).send("withdraw")
    listing = ("pay", "list", study, "--out", tmp_path / "list.csv")
    assert f"left out: {submission['participant']}" in server.run(*listing, typed="y\n").stdout
    server.run(*listing, "--with-leavers", typed="y\n")
    assert (tmp_path / "list.csv").read_text() == f"{submission['participant']},6.10\n"


def test_a_refused_approval_holds_up_nobody_else(server, study, finisher, prolific):
    refused, other = finisher(points=0), finisher()
    prolific.after_reading = lambda s: s is other and refused.update(status="REJECTED")
    done = send(server, study)
    assert done.returncode and refused["id"] in done.stderr
    assert (other["status"], prolific.paid(other)) == ("APPROVED", [835])


def test_a_list_says_what_it_leaves_out(server, publish, visitor, tmp_path):
    study = publish(recruiter={"kind": "link", "id_parameter": "who"})
    visitor().land(study, "who=bob").get_ready().play(1000)
    listing = ("pay", "list", study, "--out")
    assert "$12.00 is owed" in server.run(*listing, tmp_path / "a", typed="y\n").stdout
    server.run(*listing, tmp_path / "b", "--with-base", typed="y\n")
    assert [(tmp_path / name).read_text() for name in "ab"] == ["bob,0.20\n", "bob,12.00\n"]
    back = ("--from", "sent", "--to", "owed", "--player", "bob", "--why", "It bounced")
    server.run("pay", "mark", study, *back, typed="y\n")
    other = server.run(*listing, tmp_path / "c", "--session", 2).stdout
    assert "$12.20 is owed for session 1" in other


def test_a_higher_base_is_topped_up_and_previews_are_never_paid(server, publish, prolific, visitor):
    more = {"when": {"condition": "hard"}, "base": "15.50"}
    study = publish(conditions={"names": ["easy", "hard"]}, pay={**PAY, "exceptions": [more]})
    key = server.run("study", "status", study).stdout.split("preview=")[1].split()[0]
    submissions = [prolific.start() for _ in range(3)]
    for submission, preview in zip(submissions, ["", "", key], strict=True):
        visitor().land(study, query(submission, preview=preview)).get_ready().play(100)
        submission["status"] = "AWAITING REVIEW"
    send(server, study)
    assert sorted(map(prolific.paid, submissions)) == [[], [2], [352]]


@pytest.mark.parametrize("count", [0, 21, 100, 250])
def test_every_page_of_submissions_is_read_once(prolific, count):
    started = [prolific.start()["id"] for _ in range(count)]
    seen = [name for name, _ in Prolific(prolific.root, TOKEN).statuses(prolific.study_id)]
    assert seen == started
