"""Exports a study from the database, one player at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.export.columns import LINKING
from app.export.entries import GameEntry, PlayerEntry
from app.export.journey import ids_of, journey_rows, utc
from app.export.own_games import tables_for
from app.export.quality import pauses_of, quality_of
from app.export.states import state_rows, state_tables
from app.export.table import Rows, Table
from app.export.text import UNMISTAKABLE_LENGTH, remover_of
from app.export.writer import rows_of, write_parts
from app.garbage import collecting_seldom
from app.store import games, players, studies
from app.store.study_tables import Identity
from app.store.tables import Game, Player, Study
from simulation.games.record import Setup


@collecting_seldom()
def export_study(
    session: Session,
    name: str,
    folder: Path,
    include_tests: bool,
    file_format: str = "csv",
    states: bool = False,
    report: Callable[[float], None] = lambda share_done: None,
) -> dict[str, int]:
    people = _people(session, name, include_tests)
    known = session.scalars(select(Identity.recruiter_id).filter_by(study_name=name)).all()
    # People also type one another's IDs. Somebody else's short label could be an honest answer.
    without_others = remover_of(one for one in known if len(one) >= UNMISTAKABLE_LENGTH)
    setups = list(_setups(session, name))
    tables = tables_for(setup.rules for setup in setups)

    def parts() -> Iterator[Mapping[str, Rows]]:
        for done, player in enumerate(people):
            report(done / len(people))
            yield rows_of(_player(session, player, known, without_others), tables)
            if states and not player.erasure:
                yield from map(state_rows, _games(session, player))

    layout = {**tables, **(state_tables(setups) if states else {})}
    source = {"study": name, "includes_tests": include_tests}
    return write_parts(folder, layout, parts(), source, file_format)


def export_linking(
    session: Session, name: str, folder: Path, include_tests: bool
) -> dict[str, int]:
    """The only export that says who anyone is."""
    table = Table(LINKING)
    for player in _people(session, name, include_tests):
        if not player.erasure and (recruiter_id := players.recruiter_id(session, player.id)):
            arrivals = [
                {column.name: getattr(arrival, column.name) for column in LINKING[2:]}
                for arrival in players.arrivals(session, player.id)
            ]
            for arrival in arrivals or [{}]:
                table.add({"player_id": player.id, "recruiter_id": recruiter_id, **arrival})
    source = {"study": name, "includes_tests": include_tests, "identifies_people": True}
    return write_parts(folder, {"linking": LINKING}, [{"linking": table.rows()}], source)


def _people(session: Session, name: str, include_tests: bool) -> list[Player]:
    studies.require(session, name)
    return [one for one in players.of_study(session, name) if include_tests or not one.is_test]


def _setups(session: Session, name: str) -> Iterator[Setup]:
    """One for each game and rules version that the study has used."""
    used = select(Game).join(Player).join(Study).where(Study.name == name)
    kinds = used.with_only_columns(Game.game, Game.rules_version).distinct()
    for game, version in sorted(session.execute(kinds).all()):
        example = used.where(Game.game == game, Game.rules_version == version).limit(1)
        yield session.scalars(example).one().setup


def _player(
    session: Session,
    player: Player,
    recruiter_ids: Sequence[str],
    without_others: Callable[[str], str],
) -> PlayerEntry:
    details: dict[str, object] = {"condition": player.condition, "ending": player.ending}
    details["is_test"] = player.is_test
    if player.erasure:
        unknown = dict.fromkeys(("games_finished", "total_points", "excluded"))
        return PlayerEntry(
            player.id, player.kind, [], details | unknown | {"erasure": player.erasure}
        )
    details |= {
        "study_version": player.study.version if player.study else None,
        "enrolled_at": utc(player.created_at),
        "device_accepted": player.passed_last_device_check,
        **(player.device or {}),
    }
    if player.exclusion_reason:
        # A reason may well name somebody else: "the same person as ...".
        without_ids = remover_of([*recruiter_ids, *ids_of(session, player)])
        details |= {"excluded": True, "exclusion_reason": without_ids(player.exclusion_reason)}
    journey = journey_rows(session, player, without_others)
    return PlayerEntry(player.id, player.kind, _games(session, player), details, journey)


def _games(session: Session, player: Player) -> Iterator[GameEntry]:
    stretches = games.stretches_by(session, player.id)
    for game in games.begun_by(session, player.id):
        # A pause's forced releases are stored ahead of their tick, which may never be played.
        ticks = game.saved_tick
        edges = [edge for edge in games.edges(session, game.id) if edge.tick <= ticks]
        own = stretches[game.id]
        pauses = pauses_of(game, own)
        details = {
            "condition": player.condition,
            "session": game.session,
            "practice": game.practice,
            "started_at": utc(own[0].started_at) if own else None,
            "finished_at": utc(game.finished_at),
            "moved_edges": [edge.flag for edge in edges].count("moved"),
            **quality_of(games.evidence(session, game.id), pauses),
        }
        outcome = games.outcome(game)
        yield GameEntry(
            game.id, game.game_number, game.setup, ticks, edges, outcome, pauses, details
        )
