"""Labs' own games, kept with the data so that every host has them and old records replay."""

from sqlalchemy.orm import Session

from app.store.installation_tables import GameFile
from app.study.definition import StudyDefinition
from app.study.steps import Block
from simulation.games import catalogue


def keep(session: Session, definition: StudyDefinition) -> None:
    for step in (step for part in definition.sessions for step in part.steps):
        if isinstance(step, Block) and step.game not in catalogue.GAME_NAMES:
            rules, source = catalogue.own_game(step.game, step.rules_version)
            session.merge(GameFile(game=rules.name, rules_version=rules.version, source=source))


def source_of(session: Session, game: str, version: int) -> str | None:
    found = session.get(GameFile, (game, version))
    return found.source if found else None
