"""Ties a block to one text of a lab's own game, so that a later edit cannot change the study."""

from typing import Any

from app.export.own_games import check_columns
from app.study.pages import Folder
from simulation.errors import InputError
from simulation.games import catalogue, game_file
from simulation.games.trial import load_game


def pin_own_game(step: dict[str, Any], folder: Folder | None) -> dict[str, Any]:
    game = step.get("game")
    if not isinstance(game, str) or game in catalogue.GAME_NAMES:
        return step
    if game.endswith(".py"):
        if folder is None or not folder.may_run_code:
            raise InputError(
                f"{game} is a program, so this study needs `hexlab study open` on the server"
            )
        source = folder.text(game)
    elif step.get("rules_version") is None and game in game_file.installed():
        source = catalogue.own_game(game, None).source
    else:
        return step
    rules = load_game(source, game)
    check_columns(rules)
    return {**step, "game": rules.name, "rules_version": rules.version}
