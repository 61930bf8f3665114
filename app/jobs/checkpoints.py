"""The finished runs of a reproduction, kept so that it can continue after an interruption."""

import gzip
import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from simulation.errors import InputError

FOLDER = "runs"

Result = TypeVar("Result")


class Checkpoints(Generic[Result]):
    def __init__(self, out: Path, kind: type[Result], settings: Mapping[str, object]) -> None:
        """`settings` are all that the runs depend on, by the names that a user is told."""
        # JSON, since people pass results around and a pickle can run code.
        self._json = TypeAdapter(kind)
        self._folder = out / FOLDER
        self._settings_path = self._folder / "settings.json"
        self._settings = settings
        self.started = self._settings_path.exists()
        if self.started:
            self._check_same_settings(out)
        elif self._folder.is_dir() and any(self._folder.glob("*.json.gz")):
            raise InputError(f"{self._settings_path} is missing; choose another folder")

    def start(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        write_whole(self._settings_path, json.dumps(self._settings, indent=2).encode())

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def save(self, name: str, result: Result) -> None:
        packed = gzip.compress(self._json.dump_json(result), compresslevel=1, mtime=0)
        write_whole(self._path(name), packed)

    def load(self, name: str) -> Result:
        path = self._path(name)
        try:
            return self._json.validate_json(gzip.decompress(path.read_bytes()))
        except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
            raise InputError(f"{path} is damaged; delete it and run the command again") from None

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json.gz"

    def _check_same_settings(self, out: Path) -> None:
        try:
            earlier = dict(json.loads(self._settings_path.read_bytes()))
        except (TypeError, ValueError):
            raise InputError(f"{self._settings_path} is damaged; choose another folder") from None
        for name, value in self._settings.items():
            if earlier.get(name) != value:
                raise InputError(
                    f"{out} holds runs with another {name} ({earlier.get(name)!r}, not {value!r});"
                    " choose another folder"
                )


def write_whole(path: Path, content: bytes) -> None:
    """An interruption leaves the old file or the new one, and never a part."""
    draft = path.with_name(f".unfinished-{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)
