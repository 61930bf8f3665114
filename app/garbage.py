"""Speeds up work that makes millions of short-lived objects, such as keys and events."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# More than one game makes, so that most of its keys and events are gone before they are looked at.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """At its usual pace, Python's garbage collector takes a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
