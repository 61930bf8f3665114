"""Finds games to show."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.replay.showing import Showing, describe
from app.store import companions, games
from app.store.tables import Game, GameStatus, Player, Study
from simulation.errors import InputError

MAX_PEERS = 500


def finished(session: Session, game_id: str) -> Game:
    game = games.find(session, game_id)
    if game is None:
        raise InputError(f"there is no game {game_id!r} in the database")
    if game.status != GameStatus.FINISHED:
        raise InputError(f"game {game_id} is not finished")
    if game.player.erasure:
        raise InputError(f"the player of game {game_id} has asked for their data to be erased")
    return game


def load(session: Session, game_id: str) -> Showing:
    game = finished(session, game_id)
    outcome = games.outcome(game)
    if outcome is None:
        raise InputError(f"the result of game {game_id} is missing from the database")
    companion = companions.find(session, game_id)
    return Showing(
        game.player.kind,
        companion.title if companion else game.player_id,
        describe(game.game_number, game.player.traits or {}),
        games.record(session, game_id),
        outcome,
        companion.workings if companion else None,
    )


def peers(session: Session, game: Game) -> list[Game]:
    """Other players' games at the same point of the same study."""
    query = (
        select(Game)
        .join(Player)
        .join(Study)
        .where(
            Study.name == (game.player.study.name if game.player.study else None),
            Game.game_number == game.game_number,
            Game.status == GameStatus.FINISHED,
            Game.id != game.id,
            ~Player.asked_for_erasure,
        )
    )
    return list(session.scalars(query.order_by(Game.player_id).limit(MAX_PEERS)))
