"""The people that an analysis is about, with the measures of their finished games."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import orjson
from sqlalchemy import ColumnElement, Text, case, cast, select
from sqlalchemy.orm import Session

from app.export.derived import SlidingMeans
from app.export.exclusions import Score, Verdict, judge
from app.store.database import Database
from app.store.study_tables import Visit
from app.store.tables import Game, GameStatus, Player, Study
from app.study.endings import Ending
from simulation.games.catalogue import rules_for
from simulation.games.contract import Measures, Rules

RULES = {
    "none": "Neither rule",
    "learning": "No significant rise in points",
    "score": "Under 25 points a game",
}
# The server reads so many people's games at a time, with the 30 Hz loop running in between.
PEOPLE_AT_ONCE = 20


class Played(NamedTuple):
    number: int
    session: int
    rules: Rules
    measures: Measures
    practice: bool = False


class Person(NamedTuple):
    condition: str
    games: list[Played]
    completed_sessions: Collection[int] = ()


@dataclass(frozen=True)
class Choice:
    """Whom to leave out, besides those who are excluded or have asked for erasure."""

    rule: str = "none"
    finishers_only: bool = False
    include_tests: bool = False


class Sample(NamedTuple):
    people: list[Person]
    # How many of those who had a condition were left out, by the first reason that applied.
    left_out: Counter[str]


def draw(database: Database, study_name: str, choice: Choice) -> Sample:
    members = database.read(_members, study_name, choice)
    completed = database.read(_completed_sessions, study_name)
    people, left_out = [], Counter(why for _, _, why in members if why)
    wanted = {player_id: condition for player_id, condition, why in members if not why}
    for player_id, games in finished_games(database, list(wanted)):
        if not games:
            left_out["finished no game"] += 1
        elif _fails(choice.rule, games):
            left_out[f"failed the {choice.rule} rule"] += 1
        else:
            people.append(Person(wanted[player_id], games, completed[player_id]))
    return Sample(people, left_out)


def finished_games(
    database: Database, player_ids: Sequence[str]
) -> Iterator[tuple[str, list[Played]]]:
    for start in range(0, len(player_ids), PEOPLE_AT_ONCE):
        yield from database.read(_games, player_ids[start : start + PEOPLE_AT_ONCE]).items()


def with_sliding_means(games: Iterable[Played]) -> list[Played]:
    """One player's games, in order."""
    sliding, games = SlidingMeans(), list(games)
    for played in games:
        if played.rules.sliding:
            played.measures.update(sliding.after(played.rules, played.measures))
    return games


def verdict_on(games: Iterable[Played]) -> Verdict:
    whole = (played for played in games if not (played.rules.episodic or played.practice))
    return judge([Score(g.session, g.rules.name, g.measures["points"] or 0) for g in whole])


def _members(session: Session, name: str, choice: Choice) -> list[tuple[str, str, str | None]]:
    reasons: dict[str, ColumnElement[bool]] = {
        "withdrew their data": Player.asked_for_erasure | Player.erased_at.is_not(None),
        "excluded by the experimenter": Player.exclusion_reason.is_not(None),
    }
    if choice.finishers_only:
        reasons["did not finish"] = Player.ending.is_distinct_from(Ending.COMPLETED)
    why = case(*((applies, reason) for reason, applies in reasons.items()))
    query = select(Player.id, Player.condition, why).join(Study).order_by(Player.created_at)
    query = query.where(Study.name == name, Player.condition.is_not(None))
    rows = session.execute(query if choice.include_tests else query.where(~Player.is_test))
    return [(player_id, condition or "", reason) for player_id, condition, reason in rows]


def _completed_sessions(session: Session, name: str) -> dict[str, set[int]]:
    query = select(Visit.player_id, Visit.session).join(Player).join(Study)
    found = defaultdict(set)
    for player_id, number in session.execute(
        query.where(Study.name == name, Visit.ending == Ending.COMPLETED)
    ):
        found[player_id].add(number)
    return found


def _games(session: Session, player_ids: Sequence[str]) -> dict[str, list[Played]]:
    query = (
        select(Game.player_id, Game.game_number, Game.session, Game.game, Game.rules_version)
        .add_columns(cast(Game.measures, Text), Game.practice)
        .where(Game.player_id.in_(player_ids), Game.status == GameStatus.FINISHED)
        .order_by(Game.player_id, Game.game_number)
    )
    found: dict[str, list[Played]] = {player_id: [] for player_id in player_ids}
    rows = session.connection().execute(query).all()
    for player_id, number, visit, game, version, text, practice in rows:
        rules, measures = rules_for(game, version), orjson.loads(text)
        found[player_id].append(Played(number, visit, rules, measures, practice))
    return {player_id: with_sliding_means(games) for player_id, games in found.items()}


def _fails(rule: str, games: Sequence[Played]) -> bool:
    if rule == "none":
        return False
    verdict = verdict_on(games)
    return bool(verdict.fails_learning_rule if rule == "learning" else verdict.fails_score_rule)
