"""Every game: Hexlab's, under every rules version that has been released, and labs' own."""

from typing import Final, Protocol
from weakref import WeakSet

from simulation.errors import InputError
from simulation.games import game_file
from simulation.games.contract import Rules
from simulation.games.fortress_rules import AUTOTURN, YOUTURN
from simulation.games.game_file import GameFile
from simulation.games.navigation_rules import NAVIGATION
from simulation.games.track_rules import TRACK

# Oldest version first. An old version stays, so that its records replay.
ALL_RULES: Final = (AUTOTURN, YOUTURN, TRACK, NAVIGATION)
GAME_NAMES: Final = tuple(dict.fromkeys(rules.name for rules in ALL_RULES))


class Archive(Protocol):
    def game_source(self, game: str, version: int) -> str | None: ...


# Where to find the file that a record was played with: the databases that this process has open.
ARCHIVES: Final[WeakSet[Archive]] = WeakSet()
_own_games: Final[dict[tuple[str, int], GameFile]] = {}


def rules_for(game: str, version: int | None = None) -> Rules:
    """The given version of a game's rules, or else the newest."""
    if game not in GAME_NAMES:
        return own_game(game, version).rules
    for rules in reversed(ALL_RULES):
        if rules.name == game and version in (None, rules.version):
            return rules
    raise InputError(f"this Hexlab does not have version {version} of {game}; upgrade it")


def own_game(game: str, version: int | None) -> GameFile:
    """A lab's game in the given version, or else as it is installed. A name is never a path."""
    if version is None:
        if game not in (installed := game_file.installed()):
            choices = ", ".join([*GAME_NAMES, *installed])
            raise InputError(f"unknown game {game!r}; choose from {choices}")
        path = game_file.installed_path(game)
        rules = add_file(game_file.read_source(path), str(path))
        if rules.name != game:
            raise InputError(f"{path} is installed as {game}, but its RULES name it {rules.name}")
        version = rules.version
    elif (game, version) not in _own_games:
        sources = (archive.game_source(game, version) for archive in list(ARCHIVES))
        if source := next(filter(None, sources), None):
            add_file(source, f"{game}-{version}.py")
    if (game, version) not in _own_games:
        raise InputError(f"no study here has been opened with version {version} of {game!r}")
    return _own_games[game, version]


def add_file(source: str, file_name: str) -> Rules:
    """Run the text of a lab's game, once. Pass only what this computer's own user has chosen."""
    for known in list(_own_games.values()):
        if known.source == source:
            return known.rules
    added = game_file.run(source, file_name)
    rules = added.rules
    if rules.name in GAME_NAMES:
        raise InputError(f"{file_name}: Hexlab has a game named {rules.name}; choose another name")
    return _own_games.setdefault((rules.name, rules.version), added).rules
