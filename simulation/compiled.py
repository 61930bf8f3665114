"""Chooses between the plain source and its mypyc build, which give the same results.

A build lies in a folder named after the source that it was made from, and is not used with any
other, so an edit always takes effect. HEXLAB_UNCOMPILED=1 turns the build off.
"""

import hashlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

SOURCE = Path(__file__).parent
BUILDS = "_compiled"
# Written last, so that a build that broke off is never used.
FINISHED = "finished"

# The modules that do work on every tick or every rule. The rest gain nothing by being compiled.
MODULES = {
    "actr": (
        "buffers composition conditions controller declarative functions linking matcher mind"
        " motor noise perception procedural production rule scheduler temporal tracker"
    ),
    "games": (
        "flight flight_measures fortress fortress_measures geometry minefield navigation record"
        " sonar track track_rules"
    ),
    "players/navigation": "action_models categories controller policy q_models tabula_rasa tree",
    "players": "cockpit fortress_view track_view view",
}


def build_name() -> str:
    """Covers whole packages, because mypyc copies constants from modules that it only imports."""
    digest = hashlib.sha256(repr((MODULES, EXTENSION_SUFFIXES[0])).encode())
    for package in MODULES:
        for path in sorted((SOURCE / package).glob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class BuildFinder:
    def __init__(self, folder: Path) -> None:
        self._files = {
            path.name.removesuffix(EXTENSION_SUFFIXES[0]): path
            for path in folder.glob(f"*{EXTENSION_SUFFIXES[0]}")
        }

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return spec_from_file_location(name, self._files[name]) if name in self._files else None


def use_build() -> None:
    """Import from the build from now on, if there is one for this very source."""
    if os.environ.get("HEXLAB_UNCOMPILED", "0") in ("", "0") and (SOURCE / BUILDS).is_dir():
        folder = SOURCE / BUILDS / build_name()
        if (folder / FINISHED).exists():
            sys.meta_path.insert(0, BuildFinder(folder))


def is_compiled() -> bool:
    return any(isinstance(finder, BuildFinder) for finder in sys.meta_path)


def description() -> str:
    return "compiled by mypyc" if is_compiled() else "uncompiled"
