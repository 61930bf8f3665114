"""A folder of saved models, one JSON file for each."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simulation.errors import InputError
from simulation.players import saving
from simulation.players.population import Strategy


def file_of(folder: Path, player_id: str) -> Path:
    return folder / f"{player_id}.json"


def read(folder: Path, player_id: str, strategy: Strategy | None = None) -> str:
    """A saved model that is known to load, and to have the strategy if one is given."""
    path = file_of(folder, player_id)
    if not path.is_file():
        raise InputError(f"{path} does not exist; --runs cannot exceed the number of saved models")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        found = saving.loads(text).traits.strategy
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if strategy not in (None, found):
        raise InputError(f"{path} has rules for the strategy {found}, not {strategy}")
    return text


@contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """A place to save into. The files move to `folder` only if all goes well."""
    if earlier := next(folder.glob("model-*.json"), None):
        raise InputError(f"{earlier} would be overwritten; save to another folder")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as name:
        yield Path(name)
        for path in list(Path(name).iterdir()):
            path.replace(folder / path.name)
