"""Keeps slow work in the web process from holding up the 30 Hz loop."""

from collections.abc import Callable, Iterable, Iterator
from typing import Concatenate, ParamSpec, TypeVar

import gevent
from gevent.lock import Semaphore
from sqlalchemy.orm import Session, sessionmaker

from app.store.database import Database

P = ParamSpec("P")
T = TypeVar("T")

STEPS_BETWEEN_RESTS = 100


class PooledDatabase(Database):
    """Runs each transaction on one of gevent's real threads, where waiting blocks nobody."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._queue = Semaphore()
        self._writer_lock = Semaphore()

    def write(
        self, query: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        # Writers queue here, since SQLite's own lock takes no turns and could starve the saves.
        with self._queue, self._writer_lock:
            return super().write(query, *args, **kwargs)

    def write_first(
        self, query: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`write_rows` ahead of the queue, as soon as the write in progress has ended."""
        with self._writer_lock:
            answer = self.write_rows(query, *args, **kwargs)
        # The lock is not fair: without this, one save after another would shut out the queue.
        gevent.sleep(0)
        return answer

    def _transact(self, sessions: sessionmaker[Session], work: Callable[[Session], T]) -> T:
        transact = super()._transact

        def attempt() -> tuple[T] | Exception:
            # Carried back as a value, or gevent would print it as a crash.
            try:
                return (transact(sessions, work),)
            except Exception as error:
                return error

        answer: tuple[T] | Exception = gevent.get_hub().threadpool.apply(attempt)
        if isinstance(answer, Exception):
            raise answer
        return answer[0]


def politely(steps: Iterable[T], rest_every: int = STEPS_BETWEEN_RESTS) -> Iterator[T]:
    """Yield the steps, giving way to the loop and the sockets every so often."""
    for count, step in enumerate(steps, 1):
        yield step
        if count % rest_every == 0:
            gevent.sleep(0)
