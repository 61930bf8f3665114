from sqlalchemy import select

from app.play_log import Cause, Edge, Evidence
from app.store import games, progress
from app.store.progress import Position, Save
from app.store.tables import Batch
from simulation.games.record import Record, replay


def begin(database, game, countdown_s=3):
    saved = database.read(progress.load, game.id)
    return database.write(progress.begin_stretch, saved.position, [], countdown_s)


def save(after, tick):
    return Save(after, tick, [Edge(tick, "fire", 1)], Evidence())


def test_a_game_in_play_cannot_be_taken(database, game):
    assert begin(database, game) == Position(game.id, 1, 0)
    assert begin(database, game) is None


def test_a_worker_that_lost_its_lease_cannot_write(database, game):
    stale = begin(database, game, countdown_s=-progress.LEASE_S)
    current = begin(database, game)
    assert database.write(progress.save_all, [save(stale, 5)]) == set()
    assert not database.write(progress.end_stretch, save(stale, 5), Cause.NETWORK, False, None)
    assert database.write(progress.save_all, [save(current, 7)]) == {game.id}
    assert database.read(games.edges, game.id) == [Edge(7, "fire", 1)]


def test_a_repeated_save_is_stored_once(database, game):
    once = save(begin(database, game), 5)
    assert [database.write(progress.save_all, [once]) for _ in range(2)] == [{game.id}, set()]
    assert len(database.read(games.edges, game.id)) == 1


def test_nothing_follows_a_hand_in_until_play_resumes(database, game):
    start = begin(database, game)
    assert database.write(progress.end_stretch, save(start, 5), Cause.BLUR, True, None)
    more = save(start._replace(tick=5), 9)
    assert database.write(progress.save_all, [more]) == set()
    assert not database.write(progress.end_stretch, more, Cause.BLUR, True, None)
    assert begin(database, game) == Position(game.id, 2, 5)


def test_finishing_merges_a_game_s_saves_and_leaves_other_games_alone(database, game):
    other = database.write(games.ensure, game.player_id, 2, game.setup)
    start, others_start = begin(database, game), begin(database, other)
    edges = [
        Edge(5, "fire", 1, 150.5, 180.25),
        Edge(5, "fire", 0),
        Edge(9, "fire", 1, flag="moved"),
    ]
    first = Save(start, 5, edges[:2], Evidence([30, 50], 1, 10, 160.5, 40, 2))
    last = Save(start._replace(tick=5), 300, edges[2:], Evidence([40], 2, 20, 330, 17, 1))
    database.write(progress.save_all, [first, save(others_start, 7)])
    outcome = replay(Record(game.setup, [edge.input() for edge in edges]))
    assert database.write(progress.end_stretch, last, Cause.FINISHED, False, outcome)

    assert database.read(games.edges, game.id) == edges
    assert database.read(games.evidence, game.id) == Evidence([30, 50, 40], 3, 30, 490.5, 40, 3)
    assert database.read(games.edges, other.id) == [Edge(7, "fire", 1)]
    owners = database.read(lambda session: session.scalars(select(Batch.game_id)).all())
    assert owners.count(game.id) == 1
