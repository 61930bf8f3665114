import gevent

from app.cooperation import PooledDatabase
from tests.support.databases import database_url


def test_saves_that_follow_without_a_break_leave_turns_for_other_writers(tmp_path):
    database, order = PooledDatabase(database_url(tmp_path)), []

    def keep_saving():
        for _ in range(3):
            database.write_first(lambda session: order.append("save"))

    saver = gevent.spawn(keep_saving)
    others = [gevent.spawn(database.write, lambda session: order.append("other")) for _ in range(3)]
    gevent.joinall([saver, *others], raise_error=True)
    database.close()
    assert order == ["save", "other"] * 3
