import gevent

from app.cooperation import PooledDatabase


def test_saving_play_goes_ahead_of_a_crowd_of_other_writes(database):
    pooled, order = PooledDatabase(str(database.engine.url)), []
    writes = [gevent.spawn(pooled.write, lambda _, n: order.append(n), n) for n in range(5)]
    writes.append(gevent.spawn(pooled.write_first, lambda _: order.append("save")))
    gevent.joinall(writes, raise_error=True)
    pooled.engine.dispose()
    assert order == [0, "save", 1, 2, 3, 4]
