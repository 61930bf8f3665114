"""Models' games that were played to be shown beside someone's."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session, undefer

from app.play_log import Edge
from app.store import games, jobs
from app.store.job_tables import Companion
from app.store.tables import Batch, Game, GameStatus, Player, PlayerKind
from simulation.games.record import Run
from simulation.players.roster import models_for


class Played(NamedTuple):
    beside: Game
    run: Run
    workings: dict[str, Any] | None


def find(session: Session, game_id: str) -> Companion | None:
    return session.get(Companion, game_id, options=[undefer(Companion.workings)])


def finished_by(session: Session, player_id: str) -> list[Game]:
    query = select(Game).where(Game.player_id == player_id, Game.status == GameStatus.FINISHED)
    return list(session.scalars(query.order_by(Game.game_number)))


def finished_like(session: Session, game: Game) -> list[Game]:
    """Its player's games that the same models play, and so make one learning curve."""
    finished = finished_by(session, game.player_id)
    return [other for other in finished if models_for(other.game) == models_for(game.game)]


def add(
    session: Session, title: str, traits: Mapping[str, object], played: Sequence[Played]
) -> list[str]:
    """Store one model's games as records like anyone's, and return their IDs."""
    model = Player(kind=PlayerKind.MODEL, traits=dict(traits))
    session.add(model)
    session.flush()
    game_ids = []
    for beside, run, workings in played:
        game = games.ensure(session, model.id, beside.game_number, run.setup)
        games.finish(game, run.outcome())
        session.add(Batch(game_id=game.id, edges=[Edge(*entry) for entry in run.inputs]))
        session.add(
            Companion(game_id=game.id, beside_game_id=beside.id, title=title, workings=workings)
        )
        game_ids.append(game.id)
    return game_ids


def erase(session: Session, player: Player) -> None:
    """Remove the jobs, files and models made from a player's games. Do it before those go."""
    theirs = select(Game.id).where(Game.player_id == player.id)
    made = select(Companion.game_id).where(Companion.beside_game_id.in_(theirs))
    model_ids = set(session.scalars(select(Game.player_id).where(Game.id.in_(made))))
    jobs.erase(session, {player.id, *model_ids}, player.study.name if player.study else None)
    models_games = select(Game.id).where(Game.player_id.in_(model_ids))
    session.execute(delete(Companion).where(Companion.game_id.in_(models_games)))
    session.execute(delete(Batch).where(Batch.game_id.in_(models_games)))
    session.execute(delete(Game).where(Game.player_id.in_(model_ids)))
    session.execute(delete(Player).where(Player.id.in_(model_ids)))
