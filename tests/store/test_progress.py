from app.play_log import Cause, Edge, Evidence
from app.store import games, progress
from app.store.progress import Position, Save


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
