"""Every game, under every rules version that has been released."""

from typing import Final

from simulation.errors import InputError
from simulation.games.contract import Rules
from simulation.games.fortress_rules import AUTOTURN, YOUTURN
from simulation.games.navigation_rules import NAVIGATION
from simulation.games.track_rules import TRACK

# Oldest version first. An old version stays, so that its records replay.
ALL_RULES: Final = (AUTOTURN, YOUTURN, TRACK, NAVIGATION)
GAME_NAMES: Final = tuple(dict.fromkeys(rules.name for rules in ALL_RULES))


def rules_for(game: str, version: int | None = None) -> Rules:
    """The given version of a game's rules, or else the newest."""
    if game not in GAME_NAMES:
        raise InputError(f"unknown game {game!r}; choose from {', '.join(GAME_NAMES)}")
    for rules in reversed(ALL_RULES):
        if rules.name == game and version in (None, rules.version):
            return rules
    raise InputError(f"this Hexlab does not have version {version} of {game}; upgrade it")
