import json

import pytest
from sqlalchemy import delete, update

from app.jobs.sweep import Workers
from app.replay.verification import verify
from app.store import games
from app.store.tables import Batch, Game, GameStatus
from tests.support.server import hexlab


def change(database, game_id, **values):
    statement = update(Game).where(Game.id == game_id).values(**values)
    database.write(lambda session: session.execute(statement))


def test_the_command_counts_every_game_and_fails_on_one_that_lost_its_keys(database, play, home):
    game_ids = play(25)
    change(database, game_ids[0], status=GameStatus.UNFINISHED, saved_tick=70, digest=None)
    counts = {"games": 25, "verified": 24, "unfinished": 1, "failed": 0, "problems": {}}
    assert json.loads(hexlab("verify", "--json", "--jobs", 2, home=home).stdout) == counts

    lost = delete(Batch).where(Batch.game_id == game_ids[-1])
    database.write(lambda session: session.execute(lost))
    done = hexlab("verify", "demo", "--json", "--jobs", 1, home=home, check=False)
    assert done.returncode == 1 and "the digest is stored as" in done.stderr
    assert list(json.loads(done.stdout)["problems"]) == game_ids[-1:]
    assert "no study named 'dmeo'" in hexlab("verify", "dmeo", home=home, check=False).stderr


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({"points": 9999}, "the points for pay are 9999"),
        ({"measures": {"points": 9999}}, "points is stored as 9999"),
        ({"events": []}, "event 1 is stored as None"),
        ({"saved_tick": 149}, "the last tick is stored as 149"),
        ({"digest": None}, "its result is missing"),
        ({"rules_version": 99}, "does not have version 99"),
        ({"parameters": {}}, "it cannot be replayed"),
        ({"status": GameStatus.UNFINISHED, "saved_tick": 151}, "ends at tick 150"),
    ],
)
def test_each_kind_of_damage_is_named_and_stops_nothing(database, play, damage, words):
    change(database, play(2)[0], **damage)
    damaged, whole = verify(database, database.read(games.played_ids, None), Workers(1))
    assert words in "; ".join(damaged.problems)
    assert whole.problems == []
