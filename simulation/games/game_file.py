"""A lab's own game: one Python file that defines RULES.

Its rules version is a fingerprint of its text, so an edit can never change an earlier record.
"""

import hashlib
import re
import sys
import tokenize
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Final, NamedTuple

from simulation.errors import InputError
from simulation.games.contract import Rules

ENTRY_POINTS: Final = "hexlab.games"


class GameFile(NamedTuple):
    rules: Rules
    source: str


def fingerprint(source: str) -> int:
    """31 bits, which every database, spreadsheet and R hold exactly."""
    return int.from_bytes(hashlib.sha256(source.encode()).digest()[:4]) >> 1


def read_source(path: Path) -> str:
    """The same text whatever the file's line endings and byte order mark."""
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeDecodeError):
        raise InputError(f"expected UTF-8; save {path} again with that encoding") from None


def installed() -> list[str]:
    return sorted(entry_points(group=ENTRY_POINTS).names)


def installed_path(game: str) -> Path:
    module = entry_points(group=ENTRY_POINTS)[game].module
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        raise InputError(f"the game {game} is installed, but its module {module} is missing")
    return Path(spec.origin)


def run(source: str, file_name: str) -> GameFile:
    """This runs the file with all the rights of this process."""
    version = fingerprint(source)
    module = ModuleType(f"hexlab_game_{version}")
    # Dataclasses and pickle look a class's module up by name.
    sys.modules[module.__name__] = module
    with blaming(file_name):
        exec(compile(source, file_name, "exec"), vars(module))
    rules = getattr(module, "RULES", None)
    if not isinstance(rules, Rules):
        raise InputError(f"{file_name} should define RULES = Rules(...)")
    measures = [column.name for column in rules.measures]
    for name in (rules.name, *rules.events, *rules.allowed_values(), *measures):
        # They go into tables and file names as they are.
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
            raise InputError(f"{file_name}: the name {name!r} should be of a-z, 0-9 and _")
    return GameFile(replace(rules, version=version), source)


@contextmanager
def blaming(file_name: str) -> Iterator[None]:
    """Turns a fault in the file into a message that names the line."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == file_name]
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{file_name}{''.join(lines[-1:])}: {kind}{error}") from error
