"""Exports a study from the database, one game at a time."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy.orm import Session

from app.export.entries import GameEntry, PlayerEntry
from app.export.quality import pauses_of, quality_of
from app.export.writer import write_export
from app.store import games, players, studies
from app.store.tables import Game


def export_study(session: Session, name: str, folder: Path, include_tests: bool) -> dict[str, int]:
    studies.require(session, name)
    source = {"study": name, "includes_tests": include_tests}
    return write_export(folder, _players(session, name, include_tests), source)


def _players(session: Session, name: str, include_tests: bool) -> Iterator[PlayerEntry]:
    for player in players.of_study(session, name):
        if player.is_test and not include_tests:
            continue
        details = {
            "condition": player.condition,
            "study_version": player.study.version if player.study else None,
            "enrolled_at": _utc(player.created_at),
            "device_accepted": player.device_accepted,
            **(player.device or {}),
        }
        entries = (_game(session, game) for game in games.begun_by(session, player.id))
        yield PlayerEntry(player.id, player.kind, entries, details)


def _game(session: Session, game: Game) -> GameEntry:
    # A pause's forced releases are stored ahead of their tick, which may never be played.
    edges = [edge for edge in games.edges(session, game.id) if edge.tick <= game.saved_tick]
    stretches = games.stretches(session, game.id)
    pauses = pauses_of(game, stretches)
    details = {
        "condition": game.player.condition,
        "session": game.session,
        "started_at": _utc(stretches[0].started_at),
        "finished_at": _utc(game.finished_at),
        **quality_of(edges, games.evidence(session, game.id), pauses),
    }
    outcome = games.outcome(game)
    return GameEntry(
        game.id, game.game_number, game.setup, game.saved_tick, edges, outcome, pauses, details
    )


def _utc(unix_s: float | None) -> str | None:
    if unix_s is None:
        return None
    return datetime.fromtimestamp(unix_s, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
