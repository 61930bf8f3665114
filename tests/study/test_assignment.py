import random
from collections import Counter

import pytest
import requests

from app.store import places, studies
from app.study.assignment import Cell, choose
from tests.support.client import bots_playing
from tests.support.journey import GAME, sessions

CROSSED = {"factors": {"first": ["a", "b"], "second": ["a", "b"]}, "target": 30}
DROPOUT = {"a-a": 0.1, "a-b": 0.2, "b-a": 0.35, "b-b": 0.5}


def cells(server, study, is_test=False):
    found = server.database.read(studies.require, study)
    return server.database.read(places.cells, found, is_test)


def test_uneven_dropout_fills_every_cell_exactly(server, publish, visitor):
    study, chance = publish("sona", conditions=CROSSED), random.Random(1)
    key = server.run("study", "status", study).stdout.split("preview=")[1].split()[0]
    with bots_playing(server.url, study, 6, preview_key=key):
        visitor().land(study, f"preview={key}&condition=a-a").get_ready().play()
    playing, turned_away = [], 0
    for number in range(200):
        someone = visitor().land(study, f"id={1000 + number}")
        if someone.status == 403:
            turned_away += 1
        elif someone.get_ready().stage == "step":
            playing.append(someone)
        else:
            someone.send("stop")
        # About ten are under way at any time, until no place is free.
        while len(playing) > (10 if someone in playing else 0):
            leaving = playing.pop(chance.randrange(len(playing)))
            if chance.random() > DROPOUT[leaving.player.condition]:
                leaving.play()
            elif chance.random() < 0.5:
                leaving.send("withdraw")
            else:
                leaving.go_idle()
    assert cells(server, study) == dict.fromkeys(DROPOUT, Cell(30, 30, 0))
    assert turned_away > 0
    assert sum(cell.finishers for cell in cells(server, study, is_test=True).values()) == 7


def test_someone_at_work_holds_a_place_however_long_ago_they_began(server, publish, visitor):
    study = publish("sona", conditions={"target": 1}, sessions=sessions({**GAME, "count": 2}))
    slow = visitor().land(study, "id=11").get_ready()
    slow.go_idle()
    slow.play()
    waiting = visitor().land(study, "id=12").get_ready()
    assert waiting.stage == "waiting"
    slow.go_idle()
    assert waiting.reload().stage == "step", "an abandoned place reopens"
    assert slow.reload().play().player.ending == "completed", "but its holder may still finish"


def test_those_who_wait_are_told_when_the_study_has_filled(publish, visitor):
    study = publish("sona", conditions={"target": 1})
    first, second = (visitor().land(study, f"id={n}").get_ready() for n in (11, 12))
    first.play()
    assert "no place" in second.reload().text and second.player.ending == "no_place"


def test_the_cap_on_players_lets_people_in_by_turn(publish, visitor):
    study = publish("sona", most_at_once=2)
    one, two, three, four = (visitor().land(study, f"id={n}").get_ready() for n in range(11, 15))
    assert [s.stage for s in (one, two, three, four)] == ["step", "step", "waiting", "waiting"]
    one.play()
    assert requests.get(f"{four.link}/standing").json()["stage"] == "waiting"
    assert requests.get(f"{three.link}/standing").json()["stage"] == "step"
    two.go_idle()
    assert four.reload().stage == "step"
    assert two.reload().stage == "waiting"


@pytest.mark.parametrize("seed", range(20))
def test_unequal_targets_fill_in_step(seed):
    chance = random.Random(seed)
    targets = {name: chance.randint(1, 40) for name in "abc"}
    taken = Counter()
    while name := choose({n: Cell(t, holders=taken[n]) for n, t in targets.items()}, chance):
        assert taken[name] / targets[name] == min(taken[n] / t for n, t in targets.items())
        taken[name] += 1
    assert taken == targets
